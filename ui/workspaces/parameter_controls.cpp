#include "ui/workspaces/parameter_controls.h"

#include <fmt/format.h>

namespace patchlab::ui {
namespace {

QString controlName(std::string_view name) {
    return QString::fromUtf8(name);
}

/// Calls `show` with the row's text, now and after each change. Returns what sets it.
auto bindParameter(std::string_view name, EditState& state, QWidget* control,
                   const std::function<void(const QString&)>& show) {
    const Parameter& parameter = parameterNamed(name);
    const auto refresh = [&parameter, &state, control, show] {
        const QSignalBlocker quiet(control);
        show(QString::fromStdString(parameter.field.get(state.settings())));
    };
    QObject::connect(&state, &EditState::changed, control, refresh);
    refresh();
    return [&parameter, &state](const std::string& text, int gesture = -1) {
        Settings settings = state.settings();
        parameter.set(settings, text);
        state.change(settings, gesture);
    };
}

QToolButton* stepping(QToolButton* button, const QKeySequence& keys, EditState& state, int by) {
    button->setShortcut(keys);
    button->setEnabled(false);
    QObject::connect(button, &QToolButton::clicked, &state, [&state, by] { state.step(by); });
    QObject::connect(&state, &EditState::changed, button,
                     [button, &state, by] { button->setEnabled(state.canStep(by)); });
    return button;
}

} // namespace

QString helpFor(std::string_view name) {
    return QString::fromStdString(std::string(parameterNamed(name).help));
}

QCheckBox* switchFor(std::string_view name, const QString& text, EditState& state) {
    QCheckBox* box = checkBox(controlName(name), text, helpFor(name));
    const auto set = bindParameter(name, state, box, [box](const QString& value) { box->setChecked(value == "true"); });
    QObject::connect(box, &QCheckBox::toggled, box, [set](bool on) { set(on ? "true" : "false"); });
    return box;
}

QComboBox* choiceFor(std::string_view name, const QStringList& titles, EditState& state) {
    QComboBox* box = choiceBox(controlName(name), titles, helpFor(name));
    const std::vector<std::string>& words = parameterNamed(name).field.choices;
    const auto set = bindParameter(name, state, box, [box, &words](const QString& value) {
        box->setCurrentIndex(static_cast<int>(std::ranges::find(words, value.toStdString()) - words.begin()));
    });
    QObject::connect(box, &QComboBox::currentIndexChanged, box, [set, &words](int index) { set(words.at(index)); });
    return box;
}

QComboBox* depthChoice(EditState& state) {
    return choiceFor("type",
                     {QObject::tr("Automatic"), QObject::tr("As the input"), QObject::tr("8-bit"),
                      QObject::tr("16-bit"), QObject::tr("Float")},
                     state);
}

QSpinBox* countFor(std::string_view name, EditState& state) {
    const auto [lowest, highest] = parameterNamed(name).field.range;
    QSpinBox* box = countBox(controlName(name), qRound(lowest), qRound(highest), helpFor(name));
    const auto set = bindParameter(name, state, box, [box](const QString& value) { box->setValue(value.toInt()); });
    QObject::connect(box, &QSpinBox::valueChanged, box, [set](int value) { set(std::to_string(value)); });
    return box;
}

QLayout* sliderFor(std::string_view name, double sliderEnd, EditState& state) {
    constexpr double stepsPerUnit = 20;
    QSlider* slider = sliderOf(controlName(name) + "Slider", 0, qRound(sliderEnd * stepsPerUnit), helpFor(name));
    auto* box = named(new QDoubleSpinBox, controlName(name), helpFor(name));
    box->setRange(parameterNamed(name).field.range.first, parameterNamed(name).field.range.second);
    box->setSingleStep(1 / stepsPerUnit);
    box->setKeyboardTracking(false);
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setFixedWidth(box->fontMetrics().horizontalAdvance("10.000"));
    const auto set = bindParameter(name, state, box, [box, slider](const QString& value) {
        const QSignalBlocker quiet(slider);
        box->setValue(value.toDouble());
        slider->setValue(qRound(value.toDouble() * stepsPerUnit));
    });
    static int drags = 0;
    QObject::connect(slider, &QSlider::sliderPressed, slider, [] { ++drags; });
    QObject::connect(slider, &QSlider::valueChanged, slider, [set, slider](int steps) {
        set(fmt::to_string(steps / stepsPerUnit), slider->isSliderDown() ? drags : -1);
    });
    QObject::connect(box, &QDoubleSpinBox::valueChanged, box, [set](double value) { set(fmt::to_string(value)); });
    auto* row = new QHBoxLayout;
    row->addWidget(slider, 1);
    row->addWidget(box);
    return row;
}

QToolButton* undoButton(EditState& state) {
    return stepping(toolButton("undo", QObject::tr("Undo"),
                               QObject::tr("Takes back the last change of a denoising setting, or a stroke (Ctrl+Z).")),
                    QKeySequence::Undo, state, -1);
}

QToolButton* redoButton(EditState& state) {
    return stepping(toolButton("redo", QObject::tr("Redo"), QObject::tr("Makes it again (Ctrl+Shift+Z).")),
                    QObject::tr("Ctrl+Shift+Z"), state, 1);
}

} // namespace patchlab::ui
