"""Run a lab on the student's own functions. The widgets load only when a lab asks for it."""

from .catalogue import find
lazy from .switch import Switch


def whose_code(*names: str) -> Switch:
    """A switch between the course's code and yours, for exercises from one algorithm's file.

    The lab gets that file's module. With "my code", every function in it uses the functions
    that you last gave to `check`, right or wrong. For a capstone, it starts on "my code".
    """
    return Switch([find(name) for name in names])
