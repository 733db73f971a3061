#!/usr/bin/env python3
"""A Furrow classifier to copy from. It accepts the articles that use the keywords three times or more.

It needs the package in client/python. If that is in a virtual environment, name its python in the first line.
"""

import re

from furrow.plugin import Document, Topic, Verdict, serve_classifier

ENOUGH = 3


def configure(topic: Topic) -> None:
    if not topic.keywords:
        raise ValueError("the Python classifier needs --keywords")


def classify(document: Document, topic: Topic) -> Verdict:
    text = f"{document.headline}\n{document.text}".lower()
    counts = {keyword: len(re.findall(rf"\b{re.escape(keyword.lower())}", text)) for keyword in topic.keywords}
    uses = sum(counts.values())
    matched = [keyword for keyword, count in counts.items() if count]
    return Verdict(relevant=uses >= ENOUGH, relevance=uses / (uses + ENOUGH), matched_terms=matched)


if __name__ == "__main__":
    serve_classifier(classify, name="python-keywords", version="1.0", configure=configure)
