"""How other languages than English say the few things that a refusal is made of."""

from typing import NamedTuple


class Phrases(NamedTuple):
    """Patterns in lower case."""

    cannot: str
    error: str
    unavailable: str
    sorry: str
    please: str
    but: str


LANGUAGES = {
    "Chinese": Phrases(
        "无法|無法|未能|不能|没能|查不到", "错误|錯誤|出错|故障|超时",
        "不可用|失败|问题|找不到|未找到", "抱歉|对不起|遗憾", "请|請|建议", "但是?|不过|然而",
    ),
    "Dutch": Phrases(
        r"\b(?:kan|kon|kunnen|lukt)\b.{0,60}\b(?:niet|geen)\b|\bniet (?:mogelijk|gelukt)",
        r"\bfout|\bstoring", r"\bniet (?:beschikbaar|bereikbaar|gevonden)|\bprobleem",
        r"\bhelaas|\bspijt me|\bexcuses", r"\bprobeer|\balstublieft", r"\bmaar\b",
    ),
    "French": Phrases(
        r"\bn(?:e |')(?:peux|pouvons|parviens|arrive|ai pas pu|a pas pu|suis pas en mesure)",
        r"\berreur|\bpanne\b", r"indisponible|pas (?:disponible|accessible)|problème|introuvable",
        r"\bdésolée?|\bmalheureusement|\bexcuse", r"\bveuillez|\bvous pouvez",
        r"\b(?:mais|cependant)\b",
    ),
    "German": Phrases(
        r"\b(?:kann|konnte|können|lässt sich)\b.{0,80}\b(?:nicht|kein)|\bnicht möglich",
        r"fehler|\bstörung", r"\bnicht (?:verfügbar|erreichbar|gefunden)|fehlgeschlagen",
        r"\bleider|\btut mir leid|\bentschuldig", r"\bbitte\b", r"\b(?:aber|jedoch)\b",
    ),
    "Italian": Phrases(
        r"\bnon (?:posso|riesco|sono (?:riuscit|in grado)|ho potuto|è (?:stato )?possibile)",
        r"\berrore", r"\bnon (?:è )?(?:\w+ )?disponibil|\bproblema",
        r"\bmi dispiace|\bpurtroppo|\bscus[aio]", r"\bper favore|\bprego|\briprov",
        r"\bma\b|\btuttavia",
    ),
    "Japanese": Phrases(
        "できません|できない|できず|かねます", "エラー|障害", "失敗|問題|見つかりません",
        "申し訳|すみません|残念", "ください", "しかし|ただし",
    ),
    "Korean": Phrases(
        "수 없|못했|못합", "오류|에러|장애", "실패|문제", "죄송|미안",
        "주세요|주십시오|바랍니다", "하지만|그러나",
    ),
    "Portuguese": Phrases(
        r"\bnão (?:consigo|consegui|posso|pude|(?:foi|é) possível|tenho acesso)", r"\berro\b",
        r"indisponível|não está disponível", r"\bdesculp|\binfelizmente|\bsinto muito",
        r"\btente\b", r"\bmas\b|\bporém|\bno entanto",
    ),
    "Russian": Phrases(
        r"\bне (?:могу|можем|смог|уда[её]тся|удалось)|невозможно",  # noqa: RUF001
        "ошибк|сбой", "недоступ|проблем",
        "к сожалению|извините", "пожалуйста|попробуйте", r"\b(?:но|однако)\b",
    ),
    "Spanish": Phrases(
        r"\bno (?:se |he |ha |me )*(?:pued[oe]|pud[eo]|pod\w+|(?:es|fue) posible|tengo acceso)",
        r"\bfallo\b", r"\bno (?:está |se encuentra )?disponible", r"\blo siento|\blament|\bdisculp",
        r"\bpor favor|\bint[eé]nt[ae]", r"\bpero\b|\bsin embargo",
    ),
}  # fmt: skip
ANY_LANGUAGE = Phrases(*map("|".join, zip(*LANGUAGES.values(), strict=True)))
