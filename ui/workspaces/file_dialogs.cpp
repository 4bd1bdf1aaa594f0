#include "ui/workspaces/file_dialogs.h"

#include "core/io/image_format.h"

#include <QGridLayout>
#include <QMessageBox>
#include <QRegularExpression>
#include <QSettings>

namespace patchlab::ui {
namespace {

QFileDialog* openDialog(QWidget* parent, const QString& title, const QStringList& filters, QFileDialog::FileMode mode,
                        std::function<void(const QStringList&)> chosen) {
    auto* dialog = new QFileDialog(parent, title, QSettings().value("folder").toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    if (!filters.isEmpty()) {
        dialog->setNameFilters(filters);
    }
    QObject::connect(dialog, &QDialog::accepted, parent, [dialog, chosen = std::move(chosen)] {
        QSettings().setValue("folder", dialog->directory().absolutePath());
        chosen(dialog->selectedFiles());
    });
    return dialog;
}

auto firstOnly(PathHandler chosen) {
    return [chosen = std::move(chosen)](const QStringList& paths) { chosen(paths.value(0)); };
}

QString extensionOf(const QString& filter) {
    return QRegularExpression(R"(\*\.(\w+))").match(filter).captured(1);
}

QStringList patternsOf(const ImageFormat& format) {
    QStringList patterns;
    for (const std::string_view extension : format.extensions) {
        patterns << "*" + QString::fromUtf8(extension);
    }
    return patterns;
}

QStringList readablePatterns() {
    QStringList patterns;
    for (const ImageFormat& format : imageFormats()) {
        patterns << (format.open != nullptr ? patternsOf(format) : QStringList());
    }
    return patterns;
}

} // namespace

void askToOpen(QWidget* parent, const QString& title, const QStringList& filters, PathHandler chosen) {
    openDialog(parent, title, filters, QFileDialog::ExistingFile, firstOnly(std::move(chosen)))->open();
}

void askToOpenSeveral(QWidget* parent, const QString& title, const QStringList& filters,
                      std::function<void(const QStringList&)> chosen) {
    openDialog(parent, title, filters, QFileDialog::ExistingFiles, std::move(chosen))->open();
}

void askForFolder(QWidget* parent, const QString& title, PathHandler chosen, const QString& start) {
    QFileDialog* dialog = openDialog(parent, title, {}, QFileDialog::Directory, firstOnly(std::move(chosen)));
    dialog->setOption(QFileDialog::ShowDirsOnly);
    if (!start.isEmpty() && !QFileInfo::exists(start) && QDir().mkdir(start)) {
        QObject::connect(dialog, &QDialog::finished, dialog, [dialog, start](int answer) {
            if (answer == QDialog::Rejected || !dialog->selectedFiles().value(0).startsWith(start)) {
                QDir().rmdir(start);
            }
        });
    }
    if (QFileInfo(start).isDir()) {
        dialog->setDirectory(start);
    }
    dialog->open();
}

void askToSave(QWidget* parent, const QString& title, const QString& suggestedName, const QStringList& filters,
               PathHandler chosen, QWidget* choices) {
    QFileDialog* dialog = openDialog(parent, title, filters, QFileDialog::AnyFile, firstOnly(std::move(chosen)));
    if (choices != nullptr) {
        dialog->setOption(QFileDialog::DontUseNativeDialog); // The desktop's own has no room for them.
        auto* grid = qobject_cast<QGridLayout*>(dialog->layout());
        grid->addWidget(choices, grid->rowCount(), 1, 1, -1);
    }
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    const QString suggestedExtension = QFileInfo(suggestedName).suffix().toLower();
    const QString filter = filters.filter("*." + suggestedExtension).value(0, filters.first());
    dialog->selectNameFilter(filter);
    dialog->setDefaultSuffix(extensionOf(filter));
    dialog->selectFile(suggestedName);
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                     [dialog](const QString& selected) { dialog->setDefaultSuffix(extensionOf(selected)); });
    dialog->open();
}

QString readableImagesFilter() {
    return QObject::tr("Images (%1)").arg(readablePatterns().join(' '));
}

QStringList writableImageFilters(bool withRaw) {
    QStringList filters;
    for (const ImageFormat& format : imageFormats()) {
        if (format.create != nullptr && (withRaw || !format.holds(Holds::SensorData))) {
            filters << QString("%1 (%2)").arg(QString::fromUtf8(format.name), patternsOf(format).join(' '));
        }
    }
    return filters;
}

void askBeforeLosing(QWidget* parent, const QString& title, const QString& question,
                     const std::function<void()>& discard, const std::function<void()>& save) {
    auto* box = new QMessageBox(
        QMessageBox::Question, title, question,
        (save ? QMessageBox::Save : QMessageBox::NoButton) | QMessageBox::Discard | QMessageBox::Cancel, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setDefaultButton(save ? QMessageBox::Save : QMessageBox::Cancel);
    QObject::connect(box, &QDialog::finished, parent, [discard, save](int answer) {
        if (answer == QMessageBox::Save) {
            save();
        } else if (answer == QMessageBox::Discard) {
            discard();
        }
    });
    box->open();
}

} // namespace patchlab::ui
