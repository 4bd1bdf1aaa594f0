#include "ui/model/edit_state.h"

#include <utility>

namespace patchlab::ui {

void EditState::change(const Settings& settings, int gesture) {
    if (settings == settings_) {
        return;
    }
    const PackedOptions packed(settings.denoise, settings_.denoise, history_.current());
    settings_ = settings;
    if (packed != history_.current()) {
        if (std::exchange(gesture_, gesture) == gesture && gesture >= 0) {
            history_.steps[history_.present] = packed;
        } else {
            history_.add(packed);
        }
        emit edited();
    }
    emit changed();
}

void EditState::step(int by) {
    if (canStep(by)) {
        settings_.denoise = history_.steps[history_.present + by].unpacked(settings_.denoise, history_.current());
        history_.present += by;
        gesture_ = -1;
        emit edited();
        emit changed();
    }
}

void EditState::resume(EditHistory history, DenoiseOptions options) {
    history_ = std::move(history);
    settings_.denoise = std::move(options);
    gesture_ = -1;
    emit changed();
}

} // namespace patchlab::ui
