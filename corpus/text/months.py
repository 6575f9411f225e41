"""Month names, as profiles, posts and spreadsheets write them."""

_NAMES = (
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "january february march april may june july august september october november december",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
)

# Lower-case name or abbreviation to number.
MONTHS = {
    spelling: number
    for names in _NAMES
    for number, name in enumerate(names.split(), 1)
    for spelling in (name, name[:3])
} | {"sept": 9}

# French, German, Portuguese, Dutch, Swedish, Danish, Norwegian and Romanian. Polish and Croatian
# are left out, because `listopad` is November in one and October in the other.
_OTHER_NAMES = (
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "januari februari mars april maj juni juli augusti september oktober november december",
    "januar februar marts april maj juni juli august september oktober november december",
    "januar februar mars april mai juni juli august september oktober november desember",
    "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie "
    "decembrie",
)

# For a cell that is known to hold a date. In running text, `mai` is another word.
MONTHS_IN_DATES = MONTHS | {
    name: number for names in _OTHER_NAMES for number, name in enumerate(names.split(), 1)
}
