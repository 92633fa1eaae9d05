"""The function words that shape a negation's scope.

The analyzer also reads any other word that begins with 不 or 没 as a negator and the rest.
"""

NEGATORS = (
    "不 没 无 未 别 没有 并非 并不 并没 绝不 绝非 决不 毫不 毫无 从不 从没 从未 尚未 未能 未必 "
    "无法 难以 谈不上 算不上 说不上 "
    "not no never without hardly don't doesn't didn't isn't wasn't aren't can't cannot won't"
).split()

# Just before a negator these are part of the negation, and say nothing of their own.
EMPHASIS = "都 也 并 一 点 一点 一点儿 一点点 丝毫 根本 压根 完全 绝对 从来".split()

# The scope runs on through these, to the content word that it is about.
TRANSPARENT = (
    "是 算 会 能 可能 要 想 再 有 觉得 感觉 感到 让 令 人 我 "
    "很 太 够 怎么 那么 这么 多 特别 非常 十分 什么 啥 任何 "
    "a an the be very so too that really"
).split()

# Words that turn or join clauses. Some begin like a negation but negate nothing.
SCOPE_ENDS = (
    "但 但是 可是 然而 而是 却 只是 就是 而且 所以 因为 不过 不然 不仅 不但 不管 不论 but"
).split()
