import time

from symbound.errors import InputError
from symbound.prover.serving import renew, send


def send_then_hang():
    send("first")
    renew(0.2)
    10**10**9


def outlast_the_first_limit():
    renew(60)
    time.sleep(2.5)
    return "done"


def refuse():
    raise InputError("line 3: no good")
