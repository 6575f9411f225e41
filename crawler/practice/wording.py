"""How a practice forum words its labels, dates and numbers. The parsers share none of it."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from .model import Member

_LABELS = {
    "it": "Data di nascita|Sesso|Messaggi|Iscritto il|Provenienza|Inviato il|Maschio|Femmina",
    "en": "Date of birth|Gender|Messages|Joined|Location|Posted on|Male|Female",
    "es": "Fecha de nacimiento|Sexo|Mensajes|Registrado|Ubicación|Enviado el|Hombre|Mujer",
}
_NAMES = ("born", "gender", "messages", "joined", "location", "posted", "male", "female")
_MONTHS = {
    "it": "Gennaio Febbraio Marzo Aprile Maggio Giugno Luglio Agosto Settembre Ottobre Novembre "
    "Dicembre",
    "en": "January February March April May June July August September October November December",
    "es": "Enero Febrero Marzo Abril Mayo Junio Julio Agosto Septiembre Octubre Noviembre "
    "Diciembre",
}
_RECENT = {"it": ("Oggi", "Ieri"), "en": ("Today", "Yesterday"), "es": ("Hoy", "Ayer")}


def forum_time() -> datetime:
    """The time on the forums' clocks."""
    return datetime.now(ZoneInfo("Europe/Rome")).replace(tzinfo=None, microsecond=0)


@dataclass(frozen=True)
class Wording:
    language: str

    def label(self, name: str) -> str:
        return _LABELS[self.language].split("|")[_NAMES.index(name)]

    def number(self, value: int) -> str:
        return f"{value:,}" if self.language == "en" else f"{value:,}".replace(",", ".")

    def birthday(self, member: Member) -> str:
        born = member.birth_date
        day = f"{born.day} {_MONTHS[self.language].split()[born.month - 1]}"
        return day if member.shows == "no_year" else f"{day} {born.year}"

    def time(self, moment: datetime, *, seconds: bool = False) -> str:
        days_ago = (forum_time().date() - moment.date()).days
        if self.language == "en":
            day = f"{moment.month}/{moment.day}/{moment.year}"
            clock = f"{moment:%I:%M} {'AM' if moment.hour < 12 else 'PM'}"
        else:
            day, clock = f"{moment.day}/{moment.month}/{moment.year}", f"{moment:%H:%M}"
        if days_ago in (0, 1):
            day = _RECENT[self.language][days_ago]
        return f"{day}, {clock}:{moment:%S}" if seconds else f"{day}, {clock}"
