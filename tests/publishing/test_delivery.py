import pytest

from reportgen.errors import InputError
from reportgen.publishing.delivery import Message, check_destinations, deliver


def test_mail_carries_the_headline_as_text_and_the_pdf(inbox):
    assert deliver([inbox.url], Message("解約\r\nBcc: x@example.org", "<b>ready</b>", b"%PDF-1")) == []
    (mail,) = inbox
    assert (mail["Subject"], mail["Bcc"]) == ("解約 Bcc: x@example.org", None)
    assert (mail.get_body().get_content_type(), mail.get_body().get_content()) == ("text/plain", "<b>ready</b>")
    assert [(part.get_filename(), part.get_content()) for part in mail.iter_attachments()] == [
        ("report.pdf", b"%PDF-1")
    ]


def test_a_failure_names_no_secret_and_stops_no_other_delivery(inbox, capfd):
    signed_in = inbox.url.replace("mailto://", "mailto://job:hunter2@")  # The server offers no sign-in.
    (problem,) = deliver([signed_in, inbox.url], Message("title", "body"))
    assert "URL 1" in problem
    assert "hunter2" not in problem + "".join(capfd.readouterr())
    assert len(inbox) == 1


def test_an_unknown_url_is_refused_without_being_shown():
    with pytest.raises(InputError, match="URL 1") as refusal:
        check_destinations(["nosuchservice://hunter2"])
    assert "hunter2" not in str(refusal.value)
