#pragma once

#include "ui/model/samples.h"
#include "ui/workspaces/workspace.h"

#include <QMenu>

namespace patchlab::ui {

/// Lists the samples, and offers to download those that are not there.
class SamplesMenu : public QMenu {
    Q_OBJECT

public:
    SamplesMenu(const Shell& shell, QWidget* parent);

private:
    void refill();
    void openSample(const QString& path);
    void offer(const RemoteSample& sample);

    Shell shell_;
    JobRunner downloads_;
};

/// An ampersand in a file name would become a mnemonic.
[[nodiscard]] inline QString asMenuText(QString text) {
    return text.replace("&", "&&");
}

} // namespace patchlab::ui
