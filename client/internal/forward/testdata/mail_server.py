"""An SMTP server on loopback: mail_server.py plain|starttls|smtps PEM_FILE.

It prints its port, and then each mail as a line of JSON. With TLS it requires a login.
"""

import asyncio
import email
import email.policy
import json
import ssl
import sys

from aiosmtpd.smtp import SMTP, AuthResult


class Mailbox:
    was_busy = False

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 no such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        if mail["subject"] == "spam":
            return "554 refused as spam"
        if mail["subject"] == "greylisted" and not self.was_busy:
            self.was_busy = True
            return "451 try again later"
        headers = {name: str(value) for name, value in mail.items()}
        parts = {part.get_content_type(): part.get_content() for part in mail.iter_parts()}
        print(json.dumps({"recipients": envelope.rcpt_tos, "headers": headers, "parts": parts}), flush=True)
        return "250 OK"


def check_login(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == (b"desk@farm.test", b"hunter2"), handled=False)


async def main(mode, pem_file):
    tls, mailbox = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), Mailbox()
    tls.load_cert_chain(pem_file)

    def connection():
        return SMTP(
            mailbox,
            hostname="mail.test",
            tls_context=tls if mode == "starttls" else None,
            authenticator=check_login,
            auth_required=mode != "plain",
            auth_require_tls=mode != "smtps",
        )

    loop = asyncio.get_running_loop()
    server = await loop.create_server(connection, "127.0.0.1", 0, ssl=tls if mode == "smtps" else None)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


asyncio.run(main(*sys.argv[1:]))
