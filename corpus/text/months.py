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
