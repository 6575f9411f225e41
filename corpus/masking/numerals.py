"""The numbers that can be an age, as Italian, English and Spanish write them."""


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * place for place, word in enumerate(words.split())}


def _italian() -> dict[str, int]:
    numbers = _numbered(
        "undici dodici tredici quattordici quindici sedici diciassette diciotto diciannove", 11
    )
    units = _numbered("uno due tre quattro cinque sei sette otto nove", 1) | {"tré": 3, "trè": 3}
    tens = "venti trenta quaranta cinquanta sessanta settanta ottanta novanta"
    for word, ten in _numbered(tens, 20, 10).items():
        numbers[word] = ten
        for unit, value in units.items():
            numbers[(word[:-1] if unit[0] in "uo" else word) + unit] = ten + value
    # The last vowel falls before "anni" and "enne": vent'anni, ventunenne.
    return numbers | {word[:-1]: value for word, value in numbers.items()}


def _english() -> dict[str, int]:
    numbers = _numbered(
        "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 11
    )
    units = _numbered("one two three four five six seven eight nine", 1)
    tens = "twenty thirty forty fifty sixty seventy eighty ninety"
    for word, ten in _numbered(tens, 20, 10).items():
        numbers[word] = ten
        numbers |= {word + unit: ten + value for unit, value in units.items()}
    return numbers


def _spanish() -> dict[str, int]:
    return (
        _numbered("trece catorce quince dieciséis diecisiete dieciocho diecinueve veinte", 13)
        | _numbered("veintiún veintidós veintitrés veinticuatro veinticinco veintiséis", 21)
        | _numbered("veintisiete veintiocho veintinueve", 27)
        | _numbered("treinta cuarenta cincuenta sesenta setenta ochenta", 30, 10)
    )


# Lower case, and written as one word: "twentyfive".
NUMERALS = _italian() | _english() | _spanish()
