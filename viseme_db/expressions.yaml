# How each expression and state looks (docs/acting.md). Origin: tuned by eye on the bundled faces
# and on faces from photos.
#
# eyes     How much of each eye layer shows.
# head     Yaw, pitch and roll in degrees; x and y in L; and a share of a full lean.
# gaze     Degrees off the viewer, right and up.
# focus    From 0 to 1, keeps the eyes from wandering. calm does the same for the head.
# mouth    The shape that stands in for rest, and its share.
# lips     How far both lips' middles move during speech, right and up, in L. They move alike, so
#          that p, b and m stay shut. corners gives the same for each corner.
expressions:
  happy:
    eyes: {happy: 1}
    head: {roll: 1.2}
    mouth: {happy: 1}
    lips: [0, 0.005]
    corners: {left: [-0.095, 0.12], right: [0.095, 0.12]}
  concerned:
    eyes: {concerned: 1}
    head: {roll: -2.5, pitch: -1.5}
    mouth: {concerned: 1}
    lips: [0, 0.02]
    corners: {left: [0.01, -0.075], right: [-0.01, -0.075]}
  thinking:
    eyes: {thinking: 1}
    head: {roll: 1.5}
    mouth: {thinking: 1}
    lips: [0.04, 0.01]
    corners: {left: [0.06, -0.03], right: [0.02, 0.05]}
  surprised:
    eyes: {brows: 1}
    head: {pitch: 3, lean: -1.2}
    focus: 1
    mouth: {oh: 0.85}
    lips: [0, 0]
    corners: {left: [0.04, -0.03], right: [-0.04, -0.03]}
# A state shows in silence. It brings its expression, unless another has been asked for.
states:
  listening:
    expression: {happy: 0.4}
    eyes: {brows: 0.9}
    head: {roll: -5, yaw: 3, lean: 1.3}
    focus: 1
    calm: 0.5
  thinking:
    expression: {thinking: 1}
    head: {yaw: -7, pitch: 5, roll: 1}
    gaze: [-26, 19]
    calm: 0.4
  # A sleeper keeps quite still, and so costs nothing to draw.
  asleep:
    eyes: {lids: 1}
    head: {pitch: -8, roll: 4.5, y: -0.06}
    focus: 1
    calm: 1
