"""The controls that only this lab has."""

from bellmanlab.labs import Choice, Number, Switch, Text

TOLERANCE = Number(
    Text(r"Tolerance $\tau$"),
    "1e-12",
    10**6,
    step="0.01",
    slider=("0.01", 1),
    help=Text("The largest error, or loss, that you will accept."),
)
OFFSET = Number(
    Text("Offset $c$"),
    -(10**6),
    10**6,
    step=1,
    slider=(-50, 50),
    help=Text("A second run starts this much higher in every state."),
)
EPSILON = Number(
    Text(r"Error $\zeta$"),
    0,
    10**6,
    step="0.01",
    slider=(0, 1),
    help=Text("The size of the error that each update makes."),
)
PATTERN = Choice(
    Text("Error pattern"),
    {
        "constant": Text("Constant bias"),
        "alternating": Text("Alternating, opposed"),
        "alternating-common": Text("Alternating, together"),
    },
    help=Text("Alternating errors change sign every round; opposed ones also differ in sign from state to state."),
)
LOG = Switch(Text("Log scale"), help=Text("Equal ratios become equal distances."))
