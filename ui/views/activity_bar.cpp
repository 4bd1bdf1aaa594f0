#include "ui/views/activity_bar.h"

#include "ui/views/controls.h"

namespace patchlab::ui {

ActivityBar::ActivityBar(QWidget* parent)
    : QWidget(parent), label_(plainLabel()), bar_(new QProgressBar),
      cancel_(named(new QPushButton(tr("Cancel")), "cancel", tr("Stops the work in progress (Esc)."))) {
    bar_->setRange(0, 1000);
    bar_->setTextVisible(false);
    bar_->setFixedSize(140, 10);
    QSizePolicy keepsItsPlace = cancel_->sizePolicy();
    keepsItsPlace.setHorizontalPolicy(QSizePolicy::Fixed);
    keepsItsPlace.setRetainSizeWhenHidden(true);
    cancel_->setSizePolicy(keepsItsPlace);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 6, 0);
    row->addStretch();
    row->addWidget(label_);
    row->addWidget(bar_);
    row->addWidget(cancel_);
    connect(cancel_, &QPushButton::clicked, this, &ActivityBar::cancel);
    refresh();
}

void ActivityBar::watch(JobRunner& runner) {
    runners_.push_back(&runner);
    connect(&runner, &JobRunner::statusChanged, this, &ActivityBar::refresh);
    connect(&runner, &JobRunner::failed, this, &ActivityBar::failed);
}

JobRunner* ActivityBar::shownRunner() const {
    const auto runner = std::ranges::find_if(runners_, &JobRunner::busy);
    return runner != runners_.end() ? *runner : nullptr;
}

void ActivityBar::cancel() {
    if (JobRunner* runner = shownRunner()) {
        runner->cancel();
    }
    emit cancelled();
}

void ActivityBar::refresh() {
    const JobRunner* runner = shownRunner();
    for (QWidget* part : std::initializer_list<QWidget*>{label_, bar_, cancel_}) {
        part->setVisible(runner != nullptr);
    }
    if (runner != nullptr) {
        const JobRunner::Status& status = runner->status();
        label_->setText(status.timeLeft.isEmpty() ? status.activity : status.activity + ", " + status.timeLeft);
        bar_->setValue(qRound(1000 * status.fraction));
    } else {
        emit idle();
    }
}

} // namespace patchlab::ui
