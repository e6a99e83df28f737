"""What kind of message the user sent. It runs on every prompt, so it uses word lists and no regex."""

from __future__ import annotations

from twiceshy.prose.message import own_words, sentences
from twiceshy.prose.words import Phrases, plain_words

STANDING = Phrases(
    "never, always, from now on, going forward, in future, in the future, next time, ever, anymore, any more, "
    "every time, each time, no longer, no more, henceforth, as a rule, stop using, stop running, stop doing, quit "
    "using, "
    "we use, we only use, we dont, we do not, we prefer, i prefer, only use, dont use, do not use, avoid, banned, "
    "forbidden, off limits, under no circumstances, not allowed, must not, mustnt, shouldnt use, should not use, "
    "shouldnt be using, repo uses, project uses"
)
PASSING = Phrases(
    "for now, yet, this time, this once, just once, right now, today, tonight, for the moment, at the moment, "
    "for the time being, this task, this one, this pr, this change, this commit, this step, this run, this session, "
    "this conversation, this chat, this case, this file, this script, this test, this branch, this install, "
    "this command, this part, this fix, temporarily, until, never mind, nevermind, for a second, for a sec, "
    "for a moment, at this point, at this stage, in the meantime, meanwhile, just to, unblocked, so we can, so i can"
)
_QUESTION_STARTS = Phrases(
    "should, shall, can we, could we, would it, is, are, does, did, do we, do you, do i, what, why, how, which, who, "
    "where, isnt, arent, wouldnt, shouldnt we, i wonder, maybe, perhaps, what if"
)
_STEERING = Phrases("dont, do not, no, not, instead, stop, rather, without, skip, leave")
_FAILURE = Phrases("doesnt work, not working, still, fails, failing, failed, broken, error, didnt work, crash")
_APPROVAL = Phrases("yes, yeah, yep, great, nice, perfect, thanks, lgtm, looks good, ok, okay, good, go ahead")
_RULES = Phrases("always, never, from now on, going forward, next time, every time, in future, in the future")


def classify(message: str) -> str:
    """One of "durable", "oneoff", "failure", "approval" and "other"."""
    text = own_words(message)
    if any(_RULES.found_in(plain_words(each)) for each in sentences(text) if is_lasting_statement(each)):
        return "durable"
    words = plain_words(text)
    if _FAILURE.found_in(words):
        return "failure"
    if _APPROVAL.start(words):
        return "approval"
    return "oneoff" if _STEERING.found_in(words) else "other"


def is_question(sentence: str) -> bool:
    return sentence.rstrip(" !)\"'").endswith(("?", "？")) or _QUESTION_STARTS.start(plain_words(sentence))


def is_passing(sentence: str) -> bool:
    """Whether it steers only the task at hand."""
    words = plain_words(sentence)
    return PASSING.found_in(words) or words[-2:] == ["for", "this"] or (words[-1:] == ["now"] and len(words) > 1)


def is_lasting_statement(sentence: str) -> bool:
    return not is_question(sentence) and not is_passing(sentence)
