#include "ui/model/edit_state.h"

namespace patchlab::ui {
namespace {

class Edit final : public QUndoCommand {
public:
    Edit(EditState& state, Settings after, int gesture)
        : state_(state), before_(state.settings()), after_(std::move(after)), gesture_(gesture) {}

    void undo() override { state_.become(before_); }
    void redo() override { state_.become(after_); }
    [[nodiscard]] int id() const override { return gesture_; }
    bool mergeWith(const QUndoCommand* later) override {
        after_ = static_cast<const Edit*>(later)->after_;
        return true;
    }

private:
    EditState& state_;
    Settings before_;
    Settings after_;
    int gesture_;
};

} // namespace

void EditState::change(const Settings& settings, int gesture) {
    constexpr int mostSteps = 50; // Each may hold a mask.
    if (history_.count() == 0) {
        history_.setUndoLimit(mostSteps);
    }
    if (settings != settings_) {
        history_.push(new Edit(*this, settings, gesture));
    }
}

void EditState::become(Settings settings) {
    settings_ = std::move(settings);
    emit changed();
}

} // namespace patchlab::ui
