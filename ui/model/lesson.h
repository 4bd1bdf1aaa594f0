#pragma once

#include "core/workflow/lesson.h"

#include <QObject>

namespace patchlab::ui {

/// Of the course's lessons, in their order.
[[nodiscard]] QStringList builtInTitles();

/// The steps that are being given or written, and the current one.
class Lesson : public QObject {
    Q_OBJECT

public:
    /// Steps that a file has, or none.
    void load(std::vector<LessonStep> steps);
    /// From 1.
    void loadBuiltIn(int number);
    void turnTo(int step);
    /// After the current step.
    void insert(LessonStep step);
    void replace(LessonStep step);
    void remove();
    /// Swaps the current step with the next, or with −1 the one before.
    void move(int by);
    /// Has no effect if the steps have changed since.
    void markStored(const std::vector<LessonStep>& stored) { unsaved_ = unsaved_ && stored != steps_; }

    [[nodiscard]] const std::vector<LessonStep>& steps() const { return steps_; }
    /// What a study keeps: nothing of a built-in lesson, until that is edited.
    [[nodiscard]] std::vector<LessonStep> ownSteps() const { return builtIn_ > 0 ? std::vector<LessonStep>() : steps_; }
    [[nodiscard]] bool hasOwnSteps() const { return builtIn_ == 0 && !steps_.empty(); }
    /// Zero for steps of the user's own.
    [[nodiscard]] int builtIn() const { return builtIn_; }
    /// Whether this is the last step of a built-in lesson that another follows.
    [[nodiscard]] bool leadsOn() const {
        return builtIn_ > 0 && builtIn_ < builtInTitles().size() && !has(position_ + 1);
    }
    [[nodiscard]] int position() const { return position_; }
    [[nodiscard]] bool has(int step) const { return step >= 0 && step < std::ssize(steps_); }
    [[nodiscard]] const LessonStep& current() const { return steps_.at(position_); }
    [[nodiscard]] bool unsaved() const { return unsaved_ && !steps_.empty(); }

signals:
    /// Other steps have taken the place of all.
    void loaded();
    void changed();

private:
    void edited(int position);

    std::vector<LessonStep> steps_;
    int position_ = 0;
    int builtIn_ = 0;
    bool unsaved_ = false;
};

} // namespace patchlab::ui
