#pragma once

#include "ui/views/navigator.h"
#include "ui/views/split_view.h"
#include "ui/workspaces/denoise/batch_panel.h"
#include "ui/workspaces/denoise/denoise_output.h"
#include "ui/workspaces/denoise/filmstrip.h"
#include "ui/workspaces/denoise/readouts_panel.h"

#include <QButtonGroup>

namespace patchlab::ui {

/// Open, look, save; or the same for a whole batch.
class DenoiseWorkspace : public Workspace {
    Q_OBJECT

public:
    explicit DenoiseWorkspace(const Shell& shell);
    ~DenoiseWorkspace() override;

    void run() override { denoiser_.resume(); }
    [[nodiscard]] bool canSaveImage() const override { return shell_.document.hasImage(); }
    void saveImage() override { output_.save(); }
    [[nodiscard]] bool hasCommand() const override { return canSaveImage(); }
    void copyCommand() override { output_.copyCommand(); }
    [[nodiscard]] bool hasResults() const override { return denoiser_.finished(); }
    [[nodiscard]] Numbers numbers() const override;
    [[nodiscard]] Scene scene() const override;
    void stage(const Scene& staged) override;

    /// Adds to the batch, and opens the first file to try the settings on.
    void queue(const QStringList& paths);
    [[nodiscard]] const Denoiser& denoiser() const { return denoiser_; }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addViewTools();
    void addShootTools();
    void addFooter();
    void keepSpaceForTheView();
    void refresh();

    Denoiser denoiser_;
    QCheckBox* showHot_;
    DenoiseSettings* settings_;
    DenoiseOutput output_;
    QPushButton* resume_;
    QPushButton* save_;
    QButtonGroup* modes_;
    QToolButton* hold_;
    Picture held_; ///< An earlier result, A, that stands in for the image before.
    DenoiseOptions heldOptions_;
    Panel* viewPanel_;
    SplitView* view_;
    ImageView* beside_; ///< The image before, when the two are side by side.
    Navigator* navigator_;
    ReadoutsPanel* readouts_;
    BatchPanel* batch_;
    Filmstrip* strip_;
    QToolButton* batchToggle_;
};

} // namespace patchlab::ui
