# What the pictures of `talkhead face from-images` may be called, besides talkhead's own names.
# Letter case, separators and whatever comes before a name do not count, so `woo` is also
# `Frog_0003_W-Oo.png`. Origin: the names that each tool uses, matched by us to the viseme that
# others of its kind fall back to.

# Words that do not count at the end of a name. Nor do numbers.
ignored: [mouth, lips, face, viseme, copy, 2x, 3x]

# For each of our names, the others. `eyes` are open eyes that the base lacks, and `combined` is a
# picture that only joins a mouth and eyes that other pictures show.
aliases:
  base: head body
  eyes: eye eyesopen eyeopen eyeball pupil pupils
  combined: talkingblinking openblink mouthopeneyesclosed
  lids: blink blinking closedblink eyesclosed eyeclosed eyesshut mouthclosedeyesclosed
  brows: surprised browsup
  happy: smile smiling
  concerned: sad worried frown
  # The rest are from Papagayo (Preston Blair, Fleming and Dobbs, CMU), Adobe Character Animator,
  # Oculus Lipsync and the PNGtuber programs.
  sil: rest neutral idle silence closed mouthclosedeyesopen
  a: ai aa open talking mouthopeneyesopen
  p1: p b m mbp bmp pp
  f1: f v fv ff
  t1: t d dd n nltdr
  s1: s z ss etc ehsz
  l1: l nn
  sh1: sh ch jh zh
  lh1: lh
  k1: k g kk gk ng
  r1: r
  er: rr
  th1: th dh
  i1: i ee iy y
  e: ey
  oh: ao
  o: ow
  u: ou oo uw
  w: wq woo

# Tools whose names mean something else elsewhere. Each is known by names that must all be there.
sets:
  Rhubarb Lip Sync:
    known_by: [c, d]
    aliases: {sil: x, p1: a, s1: b, eh: c, a: d, oh: e, u: f, f1: g, l1: h}
  Adobe Character Animator:
    known_by: [woo]
    aliases: {er: r}
