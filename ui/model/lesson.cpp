#include "ui/model/lesson.h"

#include "core/workflow/study.h"

#include <QResource>

#include <utility>

namespace patchlab::ui {

QStringList builtInTitles() {
    return {Lesson::tr("Sparse coding"), Lesson::tr("Learning a dictionary"), Lesson::tr("What it is for")};
}

void Lesson::load(std::vector<LessonStep> steps) {
    steps_ = std::move(steps);
    builtIn_ = 0;
    unsaved_ = false;
    emit loaded();
    turnTo(0);
}

void Lesson::loadBuiltIn(int number) {
    steps_ =
        decodeStudy(QResource(QString(":/lesson-%1.patchlab").arg(number)).uncompressedData().toStdString(), {}).steps;
    unsaved_ = false;
    emit loaded();
    turnTo(std::exchange(builtIn_, number) == number ? position_ : 0);
}

void Lesson::turnTo(int step) {
    position_ = std::max(0, std::min(step, static_cast<int>(steps_.size()) - 1));
    emit changed();
}

void Lesson::edited(int position) {
    builtIn_ = 0;
    unsaved_ = true;
    turnTo(position);
}

void Lesson::insert(LessonStep step) {
    const int place = steps_.empty() ? 0 : position_ + 1;
    steps_.insert(steps_.begin() + place, std::move(step));
    edited(place);
}

void Lesson::replace(LessonStep step) {
    if (has(position_)) {
        steps_[position_] = std::move(step);
        edited(position_);
    }
}

void Lesson::remove() {
    if (has(position_)) {
        steps_.erase(steps_.begin() + position_);
        edited(position_);
    }
}

void Lesson::move(int by) {
    if (has(position_ + by)) {
        std::swap(steps_[position_], steps_[position_ + by]);
        edited(position_ + by);
    }
}

} // namespace patchlab::ui
