#include "ui/workspaces/file_dialogs.h"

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

} // namespace

void askToOpen(QWidget* parent, const QString& title, const QStringList& filters, PathHandler chosen) {
    openDialog(parent, title, filters, QFileDialog::ExistingFile, firstOnly(std::move(chosen)))->open();
}

void askToOpenSeveral(QWidget* parent, const QString& title, const QStringList& filters,
                      std::function<void(const QStringList&)> chosen) {
    openDialog(parent, title, filters, QFileDialog::ExistingFiles, std::move(chosen))->open();
}

void askForFolder(QWidget* parent, const QString& title, PathHandler chosen) {
    QFileDialog* dialog = openDialog(parent, title, {}, QFileDialog::Directory, firstOnly(std::move(chosen)));
    dialog->setOption(QFileDialog::ShowDirsOnly);
    dialog->open();
}

void askToSave(QWidget* parent, const QString& title, const QString& suggestedName, const QStringList& filters,
               PathHandler chosen) {
    QFileDialog* dialog = openDialog(parent, title, filters, QFileDialog::AnyFile, firstOnly(std::move(chosen)));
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
    return QObject::tr("Images (*.png *.jpg *.jpeg *.tif *.tiff *.bmp *.pbm *.pgm *.ppm *.pnm *.pfm *.webp)");
}

QStringList writableImageFilters() {
    return {"PNG (*.png)", "TIFF (*.tif *.tiff)", "JPEG (*.jpg *.jpeg)", "BMP (*.bmp)",
            "PNM (*.pnm *.pgm *.ppm *.pfm)"};
}

} // namespace patchlab::ui
