# How a photo's eyes and brows are moved. Origin: our own, set by eye beside the bundled faces.
# Lengths are in L (nose base to the eyes' midpoint), with x to the viewer's right and y down.

# How far the irises slide in a full glance, across and down.
reach: [0.115, 0.055]
# With glasses, the brows move by this share, since the top of the frame bends with them.
under_glasses: 0.55

#   stages: how many pictures lead from rest to the full extent
#   lids:   the y of the upper and of the lower lids
#   brows:  the y of the brows' four ends, from the viewer's left to right
layers:
  happy: {stages: 3, lids: [0.005, -0.06], brows: [-0.03, -0.035, -0.035, -0.03]}
  concerned: {stages: 4, lids: [0.015, -0.01], brows: [0.045, -0.13, -0.13, 0.045]}
  thinking: {stages: 4, lids: [0.012, -0.025], brows: [0.025, 0.06, -0.07, -0.14]}
  brows: {stages: 5, lids: [-0.028, 0.005], brows: [-0.1, -0.13, -0.13, -0.1]}
  look_up: {stages: 2, lids: [-0.025, -0.008]}
  look_down: {stages: 2, lids: [0.05, 0.012]}
