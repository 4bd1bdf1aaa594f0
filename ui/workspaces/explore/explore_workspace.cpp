#include "ui/workspaces/explore/explore_workspace.h"

#include "core/io/dictionary_file.h"
#include "ui/workspaces/explore/atoms_panel.h"
#include "ui/workspaces/explore/decay_panel.h"
#include "ui/workspaces/explore/explore_settings.h"
#include "ui/workspaces/explore/image_panes.h"
#include "ui/workspaces/file_dialogs.h"

namespace patchlab::ui {

ExploreWorkspace::ExploreWorkspace(const Shell& shell)
    : Workspace(shell), runs_(shell.document), timeline_(runs_), settings_(new ExploreSettings(shell.document)),
      panes_(new ImagePanes(shell.document, runs_, shell.viewport)), atoms_(new AtomsPanel(runs_, timeline_)),
      decay_(new DecayPanel(runs_)) {
    QSplitter* results = splitterOf("exploreResultsSplit", Qt::Vertical, {{atoms_, 56}, {decay_, 44}});
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 4, 8, 0);
    row->addWidget(settings_);
    row->addWidget(splitterOf("exploreColumnsSplit", Qt::Horizontal, {{panes_, 63}, {results, 37}}), 1);

    shell.activity.watch(runs_.jobs());
    connect(settings_, &ExploreSettings::runRequested, this, &ExploreWorkspace::run);
    connect(settings_, &ExploreSettings::changed, this, &ExploreWorkspace::markOutdated);
    connect(panes_, &ImagePanes::pointedAt, this, &Workspace::told);
    connect(&runs_, &RunList::started, this, [this] { startedWith_ = settings_->settings(); });
    connect(&runs_, &RunList::changed, this, &ExploreWorkspace::markOutdated);
    connect(&runs_, &RunList::changed, this, &Workspace::resultsChanged);
}

void ExploreWorkspace::run() {
    runs_.start(settings_->settings());
}

void ExploreWorkspace::markOutdated() {
    const std::vector<RunSettings> now = settings_->settings();
    const auto differs = [&](auto setting) {
        return !runs_.runs().empty() && !std::ranges::equal(now, startedWith_, {}, setting, setting);
    };
    const bool learning = differs(&RunSettings::recipe) || differs(&RunSettings::addedSigma);
    atoms_->setOutdated(learning);
    decay_->setOutdated(learning || differs(&RunSettings::depth));
    panes_->setOutdated(learning || differs(&RunSettings::method));
}

bool ExploreWorkspace::canSaveImage() const {
    return runs_.selected() != nullptr && runs_.selected()->denoised;
}

void ExploreWorkspace::saveImage() {
    const auto write = [picture = runs_.selected()->denoised](const std::filesystem::path& path, const Progress&) {
        return writeImage(picture->image(), path, {.overwrite = true});
    };
    askToSave(this, tr("Save the denoised image"), suggestedImageName("denoised"), writableImageFilters(),
              [this, write](const QString& path) { shell_.saver.save(path, write); });
}

bool ExploreWorkspace::hasDictionary() const {
    return runs_.selected() != nullptr && !runs_.selected()->record.history.empty();
}

void ExploreWorkspace::loadDictionary() {
    askToOpen(this, tr("Load a dictionary"), {tr("Dictionaries (*.npy)")},
              [this](const QString& path) { runs_.startWithDictionary(path, settings_->settings().front()); });
}

void ExploreWorkspace::saveDictionary() {
    const auto write = [atoms = runs_.selected()->record.history.latest().dictionary](const std::filesystem::path& path,
                                                                                      const Progress&) {
        writeDictionary(atoms, path, true);
        return Warnings();
    };
    askToSave(this, tr("Save the dictionary"), suggestedName("atoms", "npy"), {"NumPy (*.npy)"},
              [this, write](const QString& path) { shell_.saver.save(path, write); });
}

} // namespace patchlab::ui
