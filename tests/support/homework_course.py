"""A small homework. Release 0.2.0 answered it to make the stored files of format 2, so it must not change."""

HOMEWORK = """---
title: Homework
hand_in: true
---
::::{exercise} shown
:variants: [{"n": n} for n in range(101, 161)]
:answer: 7 * n
Seven times {py}`n`.

:::{hint}
Add it seven times.
:::
::::

:::{exercise} derived
:variants: [{"k": k} for k in range(1, 10)]
:answer: 1 / (1 - Fraction(k, 10))
A reward of 1 for ever, at discount {py}`Fraction(k, 10)`.
:::

:::{exercise} keyed
:choices:
:answer: "right"
Which holds?

- ["no1"] The sum diverges
- ["right"] The sum converges
:::

:::{exercise} why
:free-text:
:points: 3
Why?
:::
"""
HOMEWORK_COURSE = {"course.toml": 'id = "gated"', "hw.en.md": HOMEWORK, "hw.zh.md": HOMEWORK}
