#include "ui/workspaces/timeline_bar.h"

#include "ui/views/panel.h"
#include "ui/views/symbols.h"

namespace patchlab::ui {

TimelineBar::TimelineBar(Playback& timeline, const std::function<bool()>& needsRun)
    : timeline_(timeline), play_(toolButton("play", tr("Play"), tr("Plays or pauses the learning (Ctrl+Space)."))),
      slider_(sliderOf("timeline", 0, 0, tr("Drag to see the atoms at any iteration."))),
      position_(named(plainLabel(), "position", {})) {
    QToolButton* rewind = toolButton("rewind", tr("Start"), tr("Goes to the atoms before learning (Ctrl+Home)."));
    QToolButton* back = toolButton("stepBack", tr("Back"), tr("Goes one iteration back (Ctrl+Left)."));
    QToolButton* forward = toolButton("stepForward", tr("Step"),
                                      tr("Goes one iteration on (Ctrl+Right). From the end it goes to the start. With "
                                         "new settings it starts a run, and waits at its first atoms."));
    QToolButton* slow = toggleButton("slow", tr("Slow"), tr("Plays every iteration, slowly enough to talk about."));
    asPart(this, tr("The timeline"))->setObjectName("timelineBar");
    setFocusPolicy(slider_->focusPolicy());
    setFocusProxy(asPart(slider_, tr("Iteration")));
    asPart(play_, tr("Play"))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    asPart(forward, tr("Step"))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(3, 4, 3, 3);
    for (const auto& [button, symbol, keys] : {std::tuple(rewind, Symbol::Rewind, "Ctrl+Home"),
                                               {back, Symbol::Back, "Ctrl+Left"},
                                               {play_, Symbol::Play, "Ctrl+Space"},
                                               {forward, Symbol::Forward, "Ctrl+Right"}}) {
        button->setIcon(iconOf(symbol));
        button->setShortcut(QKeySequence(keys));
        row->addWidget(button);
    }
    row->addWidget(slow);
    row->addWidget(slider_, 1);
    row->addWidget(position_);

    connect(rewind, &QToolButton::clicked, this, [this] { timeline_.seek(0); });
    connect(back, &QToolButton::clicked, this, [this] { timeline_.seek(timeline_.position() - 1); });
    connect(forward, &QToolButton::clicked, this, [this, needsRun] {
        if (needsRun()) {
            timeline_.holdNextRun(0);
            emit runRequested();
        } else {
            timeline_.seek(timeline_.position() < timeline_.length() ? timeline_.position() + 1 : 0);
        }
    });
    connect(play_, &QToolButton::clicked, this, [this, needsRun] {
        if (timeline_.playing()) {
            timeline_.pause();
        } else if (needsRun()) {
            emit runRequested();
        } else {
            timeline_.play();
        }
    });
    connect(slow, &QToolButton::toggled, &timeline, &Playback::setSlow);
    connect(slider_, &QSlider::valueChanged, &timeline, &Playback::seek);
    connect(&timeline, &Playback::changed, this, &TimelineBar::refresh);
    refresh();
}

void TimelineBar::refresh() {
    const QSignalBlocker quiet(slider_);
    slider_->setMaximum(timeline_.length());
    slider_->setValue(timeline_.position());
    slider_->setEnabled(timeline_.length() > 0);
    play_->setIcon(iconOf(timeline_.playing() ? Symbol::Pause : Symbol::Play));
    play_->setMinimumWidth(play_->iconSize().width() + fontMetrics().horizontalAdvance(tr("Pause") + "   ") + 12);
    play_->setText(timeline_.playing() ? tr("Pause") : tr("Play"));
    const QString text = tr("iteration %1 of %2");
    position_->setText(text.arg(timeline_.position()).arg(timeline_.length()));
    // A label that changed its width would make the slider shake under the pointer.
    position_->setMinimumWidth(fontMetrics().horizontalAdvance(text.arg(timeline_.length()).arg(timeline_.length())) +
                               4);
}

} // namespace patchlab::ui
