"""Writes reference.jsonl: the tokens and vectors that the reference implementation gives. Needs torch and transformers.

Usage: python reference.py FOLDER > reference.jsonl, where FOLDER has the model's files and its config.json.
"""

import json
import sys

from tokenizers import Tokenizer
from transformers import AutoModel

WITH_VECTORS = [
    "harvest", "Zinserhöhung", "sécheresse", "выборы", "εκλογές", "الانتخابات", "בחירות", "निर्वाचन", "தேர்தல்",
    "การเลือกตั้ง", "选举", "せんきょ", "선거", "bầu cử", "uchaguzi", "ምርጫ", "",
    "Central banks raise interest rates to slow inflation.", "rain and wind, " * 60,
]
TOKENS_ONLY = [
    "İSTANBUL'da", "Straße", "l’état", "ﬁnance", "ＧＤＰ２０２４", "ｶﾞｿﾘﾝ", "m² ½ № ™ …", "Vie\u0323\u0302t cafe\u0301",
    "\u1112\u1161\u11ab", "co\u00adop", "zero\u200bwidth", "می\u200cخواهم", "ශ්\u200dරී", "ज़मीन \u095bमीन", "कृषिमन्त्रालयले",
    "বন্যা", "ﻻ ﷺ", "น้ำท่วม", "ການເລືອກຕັ້ງ", "ការបោះឆ្នោត", "ရွေးကောက်ပွဲ", "არჩევნები", "  two\t\r\n words\u00a0\u3000",
    "a\x00b\x01c\x7f", "a▁b", "\ufeffmark\ufffd", "🌾👩\u200d🌾🇳🇵", "𓀀𓀁 x𓀂y", "ª\u0301", "$3.50/kg (+12%)", "aaaaaaa", "x" * 900,
]

tokenizer = Tokenizer.from_file(sys.argv[1] + "/tokenizer.json")
model = AutoModel.from_pretrained(sys.argv[1]).requires_grad_(False)
for text in WITH_VECTORS + TOKENS_ONLY:
    case = {"text": text, "tokens": tokenizer.encode(text).ids}
    if text in WITH_VECTORS:
        mean = model(model.dummy_inputs["input_ids"].new_tensor([case["tokens"]])).last_hidden_state[0].mean(0)
        case["everyEighth"] = [round(value, 6) for value in (mean / mean.norm()).tolist()[::8]]
    print(json.dumps(case, ensure_ascii=False, separators=(",", ":")))
