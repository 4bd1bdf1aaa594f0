#pragma once

// All that PatchLab offers to other programs.

#include "core/denoise/denoise.h"
#include "core/denoise/inpaint.h"
#include "core/denoise/series.h"
#include "core/image/image.h"
#include "core/image/importing.h"
#include "core/image/mask.h"
#include "core/image/quality.h"
#include "core/io/dictionary_file.h"
#include "core/io/image_file.h"
#include "core/learning/learning.h"
#include "core/noise/add_noise.h"
#include "core/noise/noise_model.h"
#include "core/sparse/decay.h"
#include "core/sparse/dictionary.h"
#include "core/sparse/signals.h"
#include "core/support/error.h"
#include "core/support/progress.h"
#include "core/workflow/noise_profile.h"
