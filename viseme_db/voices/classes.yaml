# The sounds that the listening network tells apart, in the order of its outputs, grouped by how
# they look. From sound alone only the group is decided, and it is shown as its first sound.
# Origin: our own grouping. Any other sound counts as the nearest of these.
looks: ["", m p b, f v, θ, t d n, s z, ʃ, k ŋ, h, l, ɾ, ɹ, w, u, o, i j, ɪ, e, ɛ, ə, a æ]

# network.npy, beside this file, is written by tools/listener/train.py. It learned from:
# - LibriSpeech (Panayotov et al. 2015), Multilingual LibriSpeech (Pratap et al. 2020), CML-TTS
#   (Oliveira et al. 2023), speechocean762 (Zhang et al. 2021), HDTF (Zhang, Li, Ding and Fan 2021)
#   and talker 1 of GRID (Cooke, Barker, Cunningham and Shao 2006), all CC BY 4.0;
# - the Asterisk prompts in Italian (Carlo Flora) and Russian (Maxim Topal), CC BY 3.0;
# - espeak-ng, the Piper voices ljspeech and john, and synthetic noise and music.
# The phones and lip tracks were model-labelled. tools/listener/early.py then fitted its early
# outputs to its own answers, on HDTF and synthetic noise and music.
