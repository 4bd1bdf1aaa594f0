"""Figure 1 of Pali, Schnass and Steinicke: an image, its OMP coefficient decay, and bases learned with S = 3 and 5.

Usage: figure1.py IMAGE [OUTPUT]. The paper uses Peppers. Without an output file, a window opens.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
import patchlab

SIDE = 8
DEPTH = 16  # A learned basis is nearly singular, so the coefficients of deeper expansions say little.

if len(sys.argv) not in (2, 3):
    sys.exit(__doc__)
image = plt.imread(sys.argv[1]).astype(np.float32)
if image.ndim == 3:
    image = image[..., :3] @ np.array([0.299, 0.587, 0.114], np.float32)

patches = np.lib.stride_tricks.sliding_window_view(image, (SIDE, SIDE)).reshape(-1, SIDE**2)
patches = patches[np.ptp(patches, axis=1) > 0]
patches -= patches.mean(axis=1, keepdims=True)

figure, (picture, decay, *mosaics) = plt.subplots(1, 4, figsize=(14, 3.8), layout="constrained")
picture.imshow(image, cmap="gray")
picture.axis("off")
for sparsity, mosaic in zip((3, 5), mosaics):
    # The constant atom is not learned, and completes the basis.
    learned = patchlab.ITKrM(SIDE**2 - 1, sparsity=sparsity, random_state=0).fit(patches).components_
    basis = np.vstack([np.full(SIDE**2, 1 / SIDE), learned])

    sizes = np.abs(patchlab.omp(patches, basis, DEPTH)) / np.linalg.norm(patches, axis=1, keepdims=True)
    means = np.sort(sizes, axis=1)[:, ::-1][:, :DEPTH].mean(axis=0)
    decay.plot(range(1, DEPTH + 1), means, marker=".", label=f"S = {sparsity}")
    print(f"S = {sparsity}:", *(f"{mean:.3f}" for mean in means))

    tiles = (basis / np.abs(basis).max(axis=1, keepdims=True)).reshape(SIDE, SIDE, SIDE, SIDE)
    framed = np.pad(tiles, [(0, 0), (0, 0), (0, 1), (0, 1)], constant_values=np.nan)
    mosaic.imshow(framed.transpose(0, 2, 1, 3).reshape(SIDE * (SIDE + 1), -1), cmap="gray", interpolation="nearest")
    mosaic.set_title(f"S = {sparsity}")
    mosaic.axis("off")
decay.set(title="Sorted OMP coefficients", xlabel="rank", ylabel="mean size over the patch's norm")
decay.set_xticks(range(2, DEPTH + 1, 2))
decay.legend()

if len(sys.argv) == 3:
    figure.savefig(sys.argv[2])
else:
    plt.show()
