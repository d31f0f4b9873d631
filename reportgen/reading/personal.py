"""Recognising columns of names, mail addresses, phone numbers and postal addresses."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from reportgen.reading.cells import narrow, share
from reportgen.reading.common_names import FAMILY_NAMES, GIVEN_NAMES, JAPANESE_FAMILY_NAMES, LABEL_WORDS

_FEWEST_BY_SHAPE = 8
_MAIL = re.compile(r"[\w.+-]@[\w-]+\.\w")
_PHONE = re.compile(
    r"(?i:tel:? ?)?(\+\d[\d ()./-]{7,18}|\(?0\d{1,4}\)?[ ./(-]?\d{1,4}[ .)-]?\d{3,4}([ -]\d{2,4})?|0\d([ .]\d\d){4}"
    r"|((00)?1[ .-])?(\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}|\d{3}-\d\d-\d{4})( ?(x|ext\.?) ?\d+)?"
)
#: A whole mail address, or a phone number that no date or code resembles, anywhere in a text.
_CONTACT = re.compile(
    r"(?P<mail>[\w+-]{1,64}(\.[\w+-]{1,64}){0,4}@([\w-]{1,64}\.){1,5}[A-Za-z]{2,})"
    r"|(?<![\w.-])(\+\d([ ()-]{0,2}\d){9,13}|0[1-9]\d{8,9}|(?=([ -]?\d){10})0\d{1,4}[ -]\d{2,4}[ -]?\d{3,4}"
    r"|(\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4})(?![\w-])"
)
#: IP addresses, IBANs, card numbers and UUIDs.
_ACCOUNT = re.compile(
    r"(\d{1,3}\.){3}\d{1,3}|[A-Z]{2}\d\d( ?[A-Z\d]{4}){3,7}( ?[A-Z\d]{1,3})?|[3-6]\d{3}([ -]?\d{4}){3}"
    r"|(?i:[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})"
)
_STREETS = (
    "st|street|ave|avenue|rd|road|blvd|boulevard|ln|lane|dr|drive|way|ct|court|pl|place|sq|square|terrace|close|"
    "crescent|hwy|highway|pkwy|parkway|circle|trail|gardens|row|suite|apt"
)
_ADDRESS = re.compile(
    rf"(?i:\b\d+[a-z]?,? (\S+ ){{1,4}}({_STREETS})\b|\bp\.? ?o\.? box \d|(straße|strasse|str\.|weg|platz) \d|\d,? rue )"
    r"|(?i:(straat|laan|gracht|gatan|vägen|vej|gade|gasse|allee) \d|^(via|viale|calle|rua|avenida|ul\.) \D+ \d+\w?\b)"
    r"|, [A-Z]{2} \d{5}\b|\w,? [A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}$"
    r"|〒 ?\d{3}|[都道府県市区町村郡].*(\d+(番|号|-\d)|丁目 ?\d)|[都道府県].+[市区町村].+\d"
)
_TITLE = re.compile(r"\b(Mr|Mrs|Ms|Miss|Dr|Prof|Mme|Herr|Frau)\.? [A-Z]|\w{2} ?(様|さん|殿)$")
_LETTERS_AFTER = re.compile(
    r"^\w+,? [\w .]*\w\.?( MD|,? (M\.D\.|PhD|Ph\.D\.|RN|DDS|Esq\.?))$|^[^\W\d]{3,}, ([A-Z]\. ?){1,2}$"
)
_FAMILY_FIRST = re.compile(r"[^\W\d][\w'’-]+, [^\W\d]{3,}( [A-Z]\.?)?")
_LOGIN = re.compile(r"[^\W\d]+\.[^\W\d]{2,}\d*")
_ORGANISATION = re.compile(
    r"(?i)\b(inc|llc|ltd|gmbh|plc|corp|co|group|bank|mutual|insurance|life|medical|hospital|clinic|cross|shield|united|"
    r"national|american|general|global|energy|mobile|wireless|cloud|pay|card|services?|systems|solutions)\b|health|care\b"
)
_JAPANESE_NAME = re.compile(
    rf"({'|'.join(JAPANESE_FAMILY_NAMES)}) ?[ぁ-ヿ一-鿿々]{{1,4}}(?<![市区町村県駅店社線台部課])"
)
_TWO_JAPANESE_WORDS = re.compile(r"[ぁ-ヿ一-鿿々]{1,5} [ぁ-ヿ一-鿿々]{1,5}")
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")

_PEOPLE = (
    "customer|client|contact|employee|patient|student|member|owner|manager|agent|rep|representative|salesperson|person|"
    "author|doctor|physician|teacher|driver|user|holder|passenger|guest|buyer|seller|applicant|staff|assignee|host|"
    "reporter|cardholder|policyholder|recipient|sender|payee|beneficiary|borrower|tenant|donor|candidate|kin|spouse|"
    "mother|father|guardian|surgeon|attending|nurse|therapist|clinician|executive|supervisor|advis[eo]r|consultant|"
    "technician|officer|recruiter|reviewer|approver|cashier|instructor|inspector|interviewer|analyst|engineer|lawyer|"
    "attorney|judge|referee|coach|player|athlete|contestant|participant|kunde|mitarbeiter|ansprechpartner|cliente"
)
_NAME_HEADER = re.compile(
    r"^(names?|nom|nombre|pr[eé]nom|apellidos?) ?\d?$"
    rf"|\b([flm]|first|last|full|given|family|middle|maiden|nick|sur|fore|vor|nach|cust|emp|{_PEOPLE}) ?name\b"
    r"|氏名|名前|姓名|^[姓名]$|苗字|名字|(顧客|者|社員|会員|客様|従業員|ユーザー?)名|フリガナ|ふりがな"
)
_ROLE_HEADER = re.compile(rf"\b({_PEOPLE}|by|assigned to)$|担当者?$|[者員]$")
#: May stand over people or over firms.
_PARTY_HEADER = re.compile(r"(name|\b(provider|payer|partner|party|operator|lead|billing|(bill|ship|sold) to))( \d)?$")
_THING_HEADER = re.compile(
    r"product|item|model|brand|make|categor|type|class|group|kind|segment|status|reason|method|plan|channel|source|"
    r"campaign|title|role|job|occupation|position|department|dept|team|club|company|industry|sector|school|course|"
    r"subject|degree|city|town|county|state|country|region|district|area|hood|ward|station|store|shop|branch|site|"
    r"location|place|port|hotel|venue|species|breed|colou?r|genre|style|diagnos|drug|service|descr|vendor|supplier|"
    r"business|merchant|hospital|facility|airline|carrier|universit|project|program|event|holiday|promo|warehouse|"
    r"origin\b|destination|office\b|package|subscription|"
    r"\b(org|file|app|page|test|bank|game|book|movie|film|song|track|album|task|stage|tier|feature|"
    r"metric|device|browser|route|zone|unit)"
)
_MUTE_HEADER = re.compile(r"([a-z]|col|column|field|var|attr|feature|who)? ?(\d*|[a-z])")
_PHONE_HEADER = re.compile(
    r"phone|tel[eé]fon|whats ?app|\b(t[eé]l|mobile?|m[oó]vil|celular|handy|cell|fax|msisdn|contact (no|number)|ssn)\b"
    r"|電話|携帯|連絡先"
)
_NUMBER_HEADER = re.compile(
    rf"\b(mrn|nhs|passport|iban)\b|(^|\b(bank|{_PEOPLE}) )(account|acct|konto)$|(会員|顧客|患者|社員|口座)番号"
    rf"|\b(account|acct|card|policy|record|cust|emp|{_PEOPLE}) ?(id|no|nr|num|number|#)$"
)
_ADDRESS_HEADER = re.compile(
    r"\b(address|addr|street)( line)? ?\d?$|住所|番地|adresse?$|anschrift|direcci[oó]n|indirizzo|endereço"
)


def personal_kind(name: str, sample: Collection[str]) -> str | None:
    """ "mail", "phone", "digits", "address" or "name", from distinct texts. The header lowers the evidence needed."""
    header = _words_of(name)
    texts = [narrow(text[:200]).removeprefix("'") for text in sample]
    if share(texts, _MAIL.search) >= 0.2:
        return "mail"
    if share(texts, _is_phone) >= 0.5 or (named_like_phone(name) and share(texts, _has_many_digits) >= 0.3):
        return "phone"
    if share(texts, _ACCOUNT.fullmatch) >= 0.8 and "version" not in header:
        return "digits"
    if _NUMBER_HEADER.search(header) and share(texts, lambda text: _digits(text) >= 5) >= 0.8:
        return "digits"
    if share(texts, _ADDRESS.search) >= 0.3 or (_ADDRESS_HEADER.search(header) and share(texts, _is_long) >= 0.5):
        return "address"
    return "name" if _are_names(header, texts) else None


def named_like_phone(name: str) -> bool:
    return bool(_PHONE_HEADER.search(_words_of(name)))


def numbers_a_person(name: str, values: np.ndarray) -> bool:
    """Whether long whole numbers, sorted, are patients' or accounts' numbers. Amounts would differ more in length."""
    return bool(_NUMBER_HEADER.search(_words_of(name))) and bool(values[-1] < 100 * values[len(values) // 10])


def contact_in(texts: Collection[str]) -> str | None:
    """ "mail" or "phone", if any of the texts holds one."""
    found = next(filter(None, (_CONTACT.search(narrow(text[:300])) for text in texts)), None)
    return ("mail" if found["mail"] else "phone") if found else None


def is_remark(text: str) -> bool:
    """Whether text among numbers or dates says more than a label such as "not measured" does."""
    return len(text.split()) > 3 or len(text) > 30 or _digits(text) > 4 or "@" in text or _is_known_name(text)


def without_contacts(name: str) -> str:
    """A header with a tag for each mail address or phone number. The tag is the same in every file."""
    if name.isdigit() or len(name) > 300:
        return name
    return _CONTACT.sub(lambda found: f"***{hashlib.sha256(found[0].encode()).hexdigest()[:6]}", name)


def _words_of(name: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]+", " ", narrow(name)).casefold().strip()
    return re.sub(r"\bnme?\b", "name", words)


def _digits(text: str) -> int:
    return sum(character.isdigit() for character in text)


def _is_phone(text: str) -> bool:
    return bool(_PHONE.fullmatch(text)) and _digits(text) >= (10 if text.isdigit() else 9)


def _has_many_digits(text: str) -> bool:
    return _digits(text) >= 7


def _is_long(text: str) -> bool:
    return len(text) >= 10 or (len(text) >= 6 and (_digits(text) > 0 or not text.isascii()))


def _are_names(header: str, texts: Collection[str]) -> bool:
    if _NAME_HEADER.search(header):
        return True
    known = share(texts, _is_known_name)
    if _ROLE_HEADER.search(header) and (known >= 0.1 or _may_fill_a_role(header, texts)):
        return True
    if known >= 0.2 and known * len(texts) >= 1.5:
        return True
    if _are_uncommon_names(header, texts):
        return True
    alone = share(texts, lambda text: text.casefold() in GIVEN_NAMES | FAMILY_NAMES or text in JAPANESE_FAMILY_NAMES)
    return len(texts) >= 3 and alone >= 0.4


def _may_fill_a_role(header: str, texts: Collection[str]) -> bool:
    """Full names, logins, or more single names than there would be kinds of member or ways to pay."""
    if share(texts, _is_shaped_like_name) >= 0.8 or share(texts, _LOGIN.fullmatch) >= 0.8:
        return True
    if len(texts) < _FEWEST_BY_SHAPE or header.endswith(("by", "user agent")):
        return False
    return share(texts, lambda text: _is_shaped_like_name(text, fewest_words=1)) >= 0.8


def _are_uncommon_names(header: str, texts: Collection[str]) -> bool:
    """Nearly all are two capitalised words, and no word recurs as "North" or "Card" would among labels."""
    party = bool(_PARTY_HEADER.search(header)) and share(texts, _ORGANISATION.search) < 0.25
    hinted = party or _MUTE_HEADER.fullmatch(header) or share(texts, _FAMILY_FIRST.fullmatch) >= 0.9
    if len(texts) < (3 if hinted else _FEWEST_BY_SHAPE) or _THING_HEADER.search(header):
        return False
    if party and header.endswith("name"):  # Relatives share a word, and a few firms may be among them.
        return share(texts, _is_shaped_like_name) >= 0.7
    words = Counter(word for text in texts for word in set(text.split()))
    shaped = share(texts, lambda text: (text.istitle() or text.isupper()) and _is_shaped_like_name(text))
    return shaped >= 0.9 and words.total() < 2.4 * len(texts) and max(words.values()) <= 1 + len(texts) / 10


def _is_shaped_like_name(text: str, fewest_words: int = 2) -> bool:
    words = text.replace(",", " ").replace(".", " ").split()
    if not LABEL_WORDS.isdisjoint(map(str.casefold, words)):
        return False
    latin = fewest_words <= len(words) <= 4 and all(_NAME_WORD.fullmatch(word) for word in words)
    return (latin and words[0][0].isupper() and words[-1][0].isupper()) or bool(_TWO_JAPANESE_WORDS.fullmatch(text))


def _is_known_name(text: str) -> bool:
    if len(text) > 90:
        return False
    if _TITLE.search(text) or _LETTERS_AFTER.search(text) or _JAPANESE_NAME.fullmatch(text):
        return True
    words = _NAME_WORD.findall(text.casefold())
    if not 2 <= len(words) <= 4 or _digits(text):
        return False
    given, family = (words[1], words[0]) if "," in text else (words[0], words[-1])
    return given in GIVEN_NAMES or family in FAMILY_NAMES
