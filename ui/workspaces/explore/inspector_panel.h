#pragma once

#include "ui/model/inspector.h"
#include "ui/views/controls.h"
#include "ui/views/panel.h"
#include "ui/views/patch_view.h"
#include "ui/views/tiles_view.h"

#include <QButtonGroup>
#include <QStackedWidget>

namespace patchlab::ui {

/// The patch inspector, the atom inspector and the table of runs, one at a time.
class InspectorPanel : public Panel {
    Q_OBJECT

public:
    enum Page { PatchPage, AtomPage, RunsPage };

    InspectorPanel(RunList& runs, Inspector& inspector);

    void turnTo(Page page);

private:
    void refresh();
    [[nodiscard]] std::vector<TilesView::Tile> atomTiles() const;

    Inspector& inspector_;
    QButtonGroup* tabs_;
    QStackedWidget* pages_;
    QLabel* summary_;
    QSlider* steps_;
    PatchView* patch_;
    TilesView* atom_;
};

} // namespace patchlab::ui
