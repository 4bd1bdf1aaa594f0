#pragma once

#include "ui/model/inspector.h"
#include "ui/views/controls.h"
#include "ui/views/panel.h"
#include "ui/views/patch_view.h"
#include "ui/views/tiles_view.h"
#include "ui/views/update_view.h"

#include <QButtonGroup>
#include <QStackedWidget>

namespace patchlab::ui {

/// A patch, an atom, its update, the table of runs and that of other pictures, one at a time.
class InspectorPanel : public Panel {
    Q_OBJECT

public:
    using Page = ExploreScene::Page;

    InspectorPanel(RunList& runs, Inspector& inspector, QWidget* transfer);

    void turnTo(Page page);
    [[nodiscard]] Page page() const { return static_cast<Page>(pages_->currentIndex()); }
    [[nodiscard]] int patchAtoms() const { return steps_->value(); }
    void note(ExploreScene& scene) const;
    void stage(const ExploreScene& scene);

private:
    void refresh();
    [[nodiscard]] std::vector<TilesView::Tile> atomTiles() const;
    [[nodiscard]] std::vector<TilesView::Tile> signalTiles() const;

    Inspector& inspector_;
    QButtonGroup* tabs_;
    QStackedWidget* pages_;
    QLabel* summary_;
    QSlider* steps_;
    QComboBox* rival_;
    PatchView* patch_;
    TilesView* atom_;
    UpdateView* update_;
};

} // namespace patchlab::ui
