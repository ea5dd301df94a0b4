import time

from symbound.run.serving import renew, send
from symbound.support.budget import once
from symbound.support.errors import InputError


def send_then_hang():
    send("first")
    renew(0.2)
    10**10**9


def outlast_the_first_limit():
    renew(60)
    time.sleep(2.5)
    return "done"


def dawdle_after_a_lemma():
    once(abs)(0)
    time.sleep(10)


def refuse():
    raise InputError("line 3: no good")
