#include "ui/workspaces/denoise/denoise_settings.h"

#include "core/support/error.h"
#include "ui/workspaces/denoise/looks.h"
#include "ui/workspaces/image_section.h"
#include "ui/workspaces/mask_controls.h"
#include "ui/workspaces/method_box.h"
#include "ui/workspaces/parameter_controls.h"

#include <QInputDialog>
#include <QMenu>
#include <QRegularExpressionValidator>

namespace patchlab::ui {

DenoiseSettings::DenoiseSettings(const Shell& shell, QWidget* findings)
    : state_(shell.document.edits()), messages_(shell.messages), noise_(new NoiseSource(shell)),
      sharpen_(new SharpenSection(shell)), brush_(new StrengthBrush(shell)),
      suffix_(named(new QLineEdit, "suffix", tr("Added to the names of saved files."))) {
    addImageSection(*this, shell.document, [&activity = shell.activity] { return activity.busy(); });
    QComboBox* across = choiceFor("across", {tr("As the file says"), tr("Stay apart"), tr("Help each other")}, state_);
    form().addRow(tr("Pages"), across);
    form().setRowVisible(across, false);
    QLabel* unnamed =
        noteLabel("unnamedPages", tr("If these pages are frames of one scene, let them help each other."));
    form().addRow(unnamed);
    form().setRowVisible(unnamed, false);
    addHeading(tr("Noise"));
    form().addRow(noise_);
    form().addRow(headingLabel(tr("Look")), choiceFor("method", methodTitles(), state_));
    form().addRow(tr("Strength"), sliderFor("strength", 2, state_));
    form().addRow(tr("Colour"), sliderFor("colour-strength", 3, state_));
    form().addRow(tr("Shadows"), sliderFor("shadow-strength", 2, state_));
    form().addRow(tr("Fine noise"), sliderFor("fine-strength", 2, state_));
    form().addRow(tr("Grain"), sliderFor("keep-grain", 1, state_));
    form().addRow(switchFor("keep-flux", tr("Keep flux"), state_));
    form().addRow(makeHistoryRow());
    form().addRow(sharpen_);
    addHeading(tr("Local strength"));
    form().addRow(brush_);
    form().addRow(headingLabel(tr("Repair")), switchFor("hot-pixels", tr("Mend hot pixels"), state_));
    form().addRow(findings);
    form().addRow(new MaskControls(shell, "denoise", false));
    addAdvancedRows();

    connect(&shell.document, &Document::sourceChanged, this, [this, across, unnamed, &document = shell.document] {
        const std::shared_ptr<const Frames>& stack = document.source().stack;
        form().setRowVisible(
            unnamed,
            stack && stack->axes().pagesAlong(0, {AxisKind::Time, AxisKind::Depth, AxisKind::Channel}).size() < 2);
        form().setRowVisible(across, stack != nullptr);
    });
}

QLayout* DenoiseSettings::makeHistoryRow() {
    QToolButton* looks =
        toolButton("looks", tr("Looks…"), tr("Keeps these settings under a name, or brings some back."));
    auto* row = new QHBoxLayout;
    for (QToolButton* button : {looks, undoButton(state_), redoButton(state_)}) {
        button->setAutoRaise(false);
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        row->addWidget(button, 1);
    }
    connect(looks, &QToolButton::clicked, this, [this, looks] { offerLooks(looks); });
    return row;
}

void DenoiseSettings::addAdvancedRows() {
    QFormLayout& advanced = addAdvanced();
    advanced.addRow(tr("Channels"), choiceFor("channels", {tr("Automatic"), tr("Colours"), tr("Separate")}, state_));
    advanced.addRow(
        tr("Stripes"),
        choiceFor("stripes", {tr("Automatic"), tr("Leave"), tr("Rows"), tr("Columns"), tr("Both")}, state_));
    advanced.addRow(switchFor("rician", tr("Magnitude image (MRI)"), state_));
    advanced.addRow(tr("Save as"), depthChoice(state_));
    advanced.addRow(tr("JPEG quality"), countFor("quality", state_));
    advanced.addRow(tr("Suffix"), suffix_);
    suffix_->setValidator(new QRegularExpressionValidator(QRegularExpression(R"([^/\\]*)"), suffix_));
}

void DenoiseSettings::offerLooks(QWidget* below) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto offer = [this, menu](QString name, const QVariantMap& look) {
        menu->addAction(name.replace("&", "&&"), this, [this, look] {
            try {
                state_.change(withLook(settings(), look));
            } catch (const Error& failure) {
                messages_.showError(failure.what());
            }
        });
    };
    offer(tr("Defaults"), {});
    const QVariantMap looks = storedLooks();
    for (const auto& [name, look] : looks.asKeyValueRange()) {
        offer(name, look.toMap());
    }
    menu->addSeparator();
    menu->addAction(tr("Keep this look…"), this, [this] {
        auto* dialog = new QInputDialog(this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setWindowTitle(tr("Keep this look"));
        dialog->setLabelText(tr("Name"));
        connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& name) {
            storeLook(name.simplified().isEmpty() ? tr("Unnamed") : name.simplified(), lookOf(settings()));
        });
        dialog->open();
    });
    menu->popup(below->mapToGlobal(below->rect().bottomLeft()));
}

} // namespace patchlab::ui
