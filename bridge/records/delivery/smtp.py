"""Handing a mail to an SMTP server."""

import smtplib
import ssl
from base64 import b64encode
from contextlib import closing, suppress
from email.message import EmailMessage

from bridge.records.delivery.parcel import STEP_SECONDS, DeliveryError, RefusedError, TooLargeError
from bridge.records.settings import Mail

_LOGGED_IN, _GO_ON, _TOO_LARGE = 235, 334, 552
_BAD_CREDENTIALS = (534, 535)


def send(letter: EmailMessage, mail: Mail) -> None:
    server = f"{mail.host} port {mail.chosen_port}"
    under_way = False
    try:
        with closing(_connect(mail)) as smtp:
            smtp.ehlo_or_helo_if_needed()
            if mail.chosen_security == "starttls":
                smtp.starttls(context=ssl.create_default_context())
                smtp.ehlo()
            if mail.username and mail.password:
                _log_in(smtp, mail.username, mail.password.get_secret_value())
            under_way = True
            smtp.send_message(letter)
            with suppress(OSError):  # it has been accepted
                smtp.quit()
    except smtplib.SMTPRecipientsRefused as error:
        [(code, text)] = error.recipients.values()
        raise _answer(f"{server} refused the recipient", code, text, final=True) from None
    except smtplib.SMTPResponseException as error:
        final = isinstance(error, smtplib.SMTPDataError)
        what = "the mail" if final else "the sender" if under_way else "the connection"
        cause = f"{server} refused {what}"
        raise _answer(cause, error.smtp_code, error.smtp_error, final=final) from None
    except OSError as error:
        raise DeliveryError(f"{server}: {error}", in_doubt=under_way) from None


def _connect(mail: Mail) -> smtplib.SMTP:
    if mail.chosen_security == "tls":
        context = ssl.create_default_context()
        return smtplib.SMTP_SSL(mail.host, mail.chosen_port, timeout=STEP_SECONDS, context=context)
    return smtplib.SMTP(mail.host, mail.chosen_port, timeout=STEP_SECONDS)


def _log_in(smtp: smtplib.SMTP, username: str, password: str) -> None:
    """smtplib's own login takes only ASCII."""
    offered = smtp.esmtp_features.get("auth", "").upper().split()
    if "PLAIN" in offered:
        method, answers = "PLAIN", [f"\0{username}\0{password}"]
    elif "LOGIN" in offered:
        method, answers = "LOGIN", [username, password]
    else:
        raise DeliveryError("the server offers no PLAIN or LOGIN login; check mail.security")
    code, text = smtp.docmd("AUTH", method)
    for answer in answers:
        if code == _GO_ON:
            code, text = smtp.docmd(b64encode(answer.encode()).decode())
    if code != _LOGGED_IN:
        # Any other reply may quote the line that it did not understand.
        detail = text.decode(errors="replace") if code in _BAD_CREDENTIALS else ""
        cause = f"the login was refused ({code}); check mail.username and mail.password"
        raise DeliveryError(cause, detail)


def _answer(cause: str, code: int, text: bytes | str, *, final: bool) -> DeliveryError:
    kind = RefusedError if final and code >= 500 else DeliveryError
    detail = text if isinstance(text, str) else text.decode(errors="replace")
    return (TooLargeError if code == _TOO_LARGE else kind)(f"{cause} ({code})", detail)
