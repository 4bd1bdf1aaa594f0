#pragma once

#include <QFile>
#include <QString>

#include <filesystem>

namespace patchlab::ui {

[[nodiscard]] inline std::filesystem::path toPath(const QString& path) {
    return QFile::encodeName(path).toStdString();
}

[[nodiscard]] inline QString toQString(const std::filesystem::path& path) {
    return QFile::decodeName(path.c_str());
}

} // namespace patchlab::ui
