#include "ui/lessons/step_dialog.h"

#include "ui/views/controls.h"
#include "ui/views/panel.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace patchlab::ui {
namespace {

class StepDialog final : public QDialog {
public:
    StepDialog(const LessonStep& step, Workspace& workspace)
        : QDialog(&workspace), step_(step),
          title_(named(new QLineEdit(QString::fromStdString(step.title)), "stepTitle", {})),
          text_(named(new QPlainTextEdit(QString::fromStdString(step.caption)), "stepCaption",
                      tr("Markdown, with x~k~ for a subscript and x^2^ for a superscript."))),
          target_(choiceBox("stepPointsAt", {tr("Nothing")}, tr("It gets a ring."))) {
        QComboBox* number =
            choiceBox("stepNumber", {tr("Insert a number…")}, tr("The text then quotes it as it is on screen."));
        const Numbers numbers = workspace.numbers();
        for (const auto& [name, value] : numbers.asKeyValueRange()) {
            number->addItem(QString("%1 (now %2)").arg(name, value), '{' + name + '}');
        }
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        auto* form = new QFormLayout(this);
        form->addRow(tr("&Title"), title_);
        form->addRow(tr("Te&xt"), text_);
        form->addRow(QString(), number);
        form->addRow(tr("Shows"), offerParts(workspace));
        form->addRow(tr("&Points at"), target_);
        form->addRow(buttons);
        text_->setTabChangesFocus(true);
        setObjectName("stepDialog");
        setWindowTitle(tr("Step"));
        setAttribute(Qt::WA_DeleteOnClose);
        resize(640, 420);
        connect(number, &QComboBox::activated, this, [this, number] {
            text_->insertPlainText(number->currentData().toString());
            text_->setFocus();
            number->setCurrentIndex(0);
        });
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

    [[nodiscard]] LessonStep step() const {
        LessonStep worded = step_;
        worded.title = title_->text().toStdString();
        worded.caption = text_->toPlainText().toStdString();
        worded.pointsAt = target_->currentData().toString().toStdString();
        worded.panels.clear();
        for (const auto& [box, name] : panels_) {
            worded.panels.insert(worded.panels.end(), box->isChecked() ? 1 : 0, name);
        }
        return worded;
    }

private:
    QLayout* offerParts(Workspace& workspace) {
        const Focus before = workspace.focus();
        workspace.setFocusOn({});
        const QWidgetList parts = workspace.parts();
        workspace.setFocusOn(before);
        auto* boxes = new QGridLayout;
        for (const QWidget* part : parts) {
            const std::string name = part->objectName().toStdString();
            const QString title = part->property(partProperty).toString();
            target_->addItem(title, part->objectName());
            target_->setCurrentIndex(name == step_.pointsAt ? target_->count() - 1 : target_->currentIndex());
            if (!part->inherits("QAbstractButton") && !part->inherits("QSlider")) {
                QCheckBox* box =
                    checkBox("show-" + part->objectName(), title, tr("A step with one idea needs few panels."));
                box->setChecked(step_.panels.empty() || std::ranges::count(step_.panels, name) > 0);
                boxes->addWidget(box, boxes->count() / 3, boxes->count() % 3);
                panels_.emplace_back(box, name);
            }
        }
        return boxes;
    }

    LessonStep step_;
    QLineEdit* title_;
    QPlainTextEdit* text_;
    QComboBox* target_;
    std::vector<std::pair<QCheckBox*, std::string>> panels_;
};

} // namespace

void askForStep(const LessonStep& step, Workspace& workspace, const std::function<void(LessonStep)>& accepted) {
    auto* dialog = new StepDialog(step, workspace);
    QObject::connect(dialog, &QDialog::accepted, dialog, [dialog, accepted] { accepted(dialog->step()); });
    dialog->open();
}

} // namespace patchlab::ui
