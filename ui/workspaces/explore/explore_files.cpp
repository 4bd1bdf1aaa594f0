#include "ui/workspaces/explore/explore_files.h"

#include "core/image/patch_shape.h"
#include "core/io/dictionary_file.h"
#include "core/sparse/mosaic.h"
#include "core/workflow/command_lines.h"
#include "core/workflow/run_names.h"
#include "ui/model/paths.h"
#include "ui/workspaces/explore/atoms_panel.h"
#include "ui/workspaces/file_dialogs.h"

#include <QApplication>
#include <QClipboard>
#include <QRegularExpression>

namespace patchlab::ui {

ExploreFiles::ExploreFiles(Workspace& workspace, const Shell& shell, RunList& runs, const AtomsPanel& atoms)
    : workspace_(workspace), shell_(shell), runs_(runs), atoms_(atoms), studies_(shell.document, runs, shell.lesson) {
    connect(&studies_, &StudyFiles::imageMissing, this, [this](const QString& study, const QString& explanation) {
        shell_.messages.showOffer(explanation,
                                  {tr("Locate the image…"), [this, study] {
                                       askToOpen(&workspace_, tr("Locate the study's image"), {readableImagesFilter()},
                                                 [this, study](const QString& image) { studies_.open(study, image); });
                                   }});
    });
}

QString ExploreFiles::stem() const {
    return QFileInfo(shell_.document.source().name).completeBaseName() + "-" +
           runs_.selected()->name().remove(QRegularExpression("\\W"));
}

bool ExploreFiles::imageHasFile() const {
    if (shell_.document.source().path.isEmpty()) {
        shell_.messages.showError(tr("This needs an image that is in a file, and this one was pasted."));
    }
    return !shell_.document.source().path.isEmpty();
}

void ExploreFiles::saveStudyThen(const std::function<void()>& proceed) {
    if (!runs_.runs().empty() && !imageHasFile()) {
        return;
    }
    askToSave(
        &workspace_, tr("Save the study"),
        (shell_.lesson.hasOwnSteps() ? tr("lesson") : QFileInfo(shell_.document.source().name).completeBaseName()) +
            ".patchlab",
        {tr("Studies (*.patchlab)")}, [this, proceed](const QString& path) {
            shell_.saver.save(path, studies_.writer(),
                              [this, proceed, ids = runs_.unsavedIds(), steps = shell_.lesson.steps()] {
                                  shell_.lesson.markStored(steps);
                                  runs_.markStored(ids);
                                  if (proceed) {
                                      proceed();
                                  }
                              });
        });
}

void ExploreFiles::askBeforeLosingRuns(const std::function<void()>& proceed) {
    if (!runs_.hasUnsavedPinned()) {
        proceed();
        return;
    }
    askBeforeLosing(
        &workspace_, tr("Unsaved runs"), tr("The pinned runs are in no study yet. Save them first?"),
        [this, proceed] {
            runs_.markStored(runs_.unsavedIds());
            proceed();
        },
        [this, proceed] { saveStudyThen(proceed); });
}

void ExploreFiles::askBeforeLosingSteps(const std::function<void()>& proceed) {
    shell_.lesson.unsaved() ? askBeforeLosing(&workspace_, tr("Unsaved steps"),
                                              tr("The lesson's steps are in no study yet. Save them first?"), proceed,
                                              [this, proceed] { saveStudyThen(proceed); })
                            : proceed();
}

void ExploreFiles::exportRuns() {
    workspace_.offerToExport(
        tr("Export the runs"), workspace_.suggestedName("runs", "csv"), {"csv"},
        [table = runsCsv(runs_.records())](const QString&) { return QByteArray::fromStdString(table); });
}

void ExploreFiles::saveDictionary() {
    workspace_.offerToSave(tr("Save the dictionary"), stem() + ".npy", {"NumPy (*.npy)", "MATLAB (*.mat)"},
                           [atoms = runs_.selected()->record.history.latest().dictionary](
                               const std::filesystem::path& path, const Progress&) {
                               writeDictionary(atoms, path, true);
                               return Warnings();
                           });
}

void ExploreFiles::exportMosaic() {
    const Mosaic& shown = atoms_.mosaics().at(runs_.selected() - runs_.runs().data());
    workspace_.offerToSave(tr("Export the atoms"), stem() + "-atoms.png", {"PNG (*.png)"},
                           [shown](const std::filesystem::path& path, const Progress&) {
                               return writeImage(shown.curves || !shapeWith(shown.dictionary.dimension())
                                                     ? curvesImage(shown.dictionary)
                                                     : mosaicImage(shown.dictionary, shown.cells, shown.negated),
                                                 path, {.overwrite = true});
                           });
}

void ExploreFiles::exportAnimation() {
    workspace_.offerToSave(tr("Export the learning"), stem() + "-learning.gif", {"GIF (*.gif)"},
                           [history = runs_.selected()->record.history, curves = shell_.document.source().window > 0](
                               const std::filesystem::path& path, const Progress& progress) {
                               writeLearningAnimation(history, path, progress, curves);
                               return Warnings();
                           });
}

void ExploreFiles::copyCommandLines() {
    if (imageHasFile()) {
        const Source& source = shell_.document.source();
        const auto page = source.pageCount > 1 ? std::optional(source.page) : std::nullopt;
        QApplication::clipboard()->setText(QString::fromStdString(
            commandLines(toPath(source.path), page, runs_.selected()->record, stem().toStdString())));
        emit workspace_.told(tr("Copied the commands that repeat %1.").arg(runs_.selected()->name()));
    }
}

} // namespace patchlab::ui
