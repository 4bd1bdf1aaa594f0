#include "ui/workspaces/stack_controls.h"

#include "ui/views/symbols.h"

#include <utility>

namespace patchlab::ui {
namespace {

QString axisTitle(AxisKind kind) {
    return std::array{QObject::tr("Time"), QObject::tr("Depth"), QObject::tr("Channel"), QObject::tr("Page")}.at(
        static_cast<int>(kind));
}

} // namespace

StackControls::StackControls(Document& document, std::function<bool()> busy)
    : document_(document), busy_(std::move(busy)), form_(new QFormLayout(this)), position_(noteLabel("pagePosition")),
      play_(toggleButton("playStack", tr("Play"), tr("Goes through the frames, each as soon as it is ready."))),
      composite_(checkBox("composite", tr("Composite"), tr("Shows all channels at once, each in its colour."))) {
    form_->setContentsMargins(0, 0, 0, 0);
    form_->addRow(play_, position_);
    form_->addRow(composite_);
    play_->setIcon(iconOf(Symbol::Play));
    timer_.setInterval(100);
    connect(&timer_, &QTimer::timeout, this, &StackControls::advance);
    connect(play_, &QToolButton::toggled, this, [this](bool playing) {
        play_->setIcon(iconOf(playing ? Symbol::Pause : Symbol::Play));
        playing ? timer_.start() : timer_.stop();
    });
    connect(composite_, &QCheckBox::clicked, this,
            [this](bool composite) { document_.turnTo(document_.source().page, composite); });
    connect(&document, &Document::sourceChanged, this, &StackControls::refresh);
    connect(&document.jobs(), &JobRunner::ended, this, &StackControls::refresh);
    refresh();
}

void StackControls::hideEvent(QHideEvent* /*event*/) {
    play_->setChecked(false);
}

void StackControls::advance() {
    const auto moving = std::ranges::find_if(axes_.list().rbegin(), axes_.list().rend(),
                                             [](const StackAxis& axis) { return axis.kind != AxisKind::Channel; });
    if (moving != axes_.list().rend() && !busy_()) {
        QSlider* slider = sliders_.at(axes_.list().rend() - moving - 1);
        slider->setValue((slider->value() + 1) % moving->size);
    }
}

void StackControls::refresh() {
    const Source& source = document_.source();
    const int count = source.pageCount;
    const StackAxes axes = source.stack && !source.stack->axes().list().empty()
                               ? source.stack->axes()
                               : StackAxes({{AxisKind::Other, count}}, count);
    if (std::exchange(axes_, axes) != axes) {
        for (QSlider* slider : std::exchange(sliders_, {})) {
            form_->removeRow(slider);
        }
        for (const auto& [kind, size] : axes.list()) {
            QSlider* slider = sliderOf(axisTitle(kind).toLower() + "Slider", 0, size - 1,
                                       tr("Like opening an image, another page clears the runs in Explore."));
            slider->setPageStep(1 + size / 10);
            form_->insertRow(0, axisTitle(kind), slider);
            connect(slider, &QSlider::valueChanged, this, [this, axis = sliders_.size()](int index) {
                document_.turnTo(axes_.pageWith(document_.source().page, axis, index), composite_->isChecked());
                if (!document_.jobs().busy()) { // The user is being asked, and may decline.
                    play_->setChecked(false);
                    refresh();
                }
            });
            sliders_.push_back(slider);
        }
    }
    const bool composite = source.pages.size() > 1;
    QStringList indices;
    for (std::size_t axis = 0; axis < sliders_.size(); ++axis) {
        const QSignalBlocker quiet(sliders_[axis]);
        const bool shown = !composite || axes.list()[axis].kind != AxisKind::Channel;
        sliders_[axis]->setValue(sliders_[axis]->isSliderDown() ? sliders_[axis]->value()
                                                                : axes.indexOf(source.page, axis));
        sliders_[axis]->setEnabled(shown);
        indices.insert(0, shown ? 1 : 0,
                       tr("%1 of %2").arg(axes.indexOf(source.page, axis) + 1).arg(axes.list()[axis].size));
    }
    position_->setText(indices.join(", "));
    composite_->setChecked(composite);
    form_->setRowVisible(composite_, std::ranges::count(axes.list(), AxisKind::Channel, &StackAxis::kind) > 0);
    setVisible(count > 1);
}

} // namespace patchlab::ui
