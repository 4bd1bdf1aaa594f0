#pragma once

#include "core/kernels/instruction_sets.h"
#include "core/support/error.h"
#include "core/support/parallel.h"

#include <QProcess>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <opencv2/core/utility.hpp>

#include <set>

// Tables of the product beside its peers, on the same data and two threads.

namespace patchlab::benchmarks {

inline constexpr int threads = 2;

inline double askPeer(const QStringList& arguments, bool heldToAvx2 = false) {
    // Settings that tie OpenBLAS to an older processor would flatter the product.
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("OPENBLAS_CORETYPE");
    environment.remove("OPENBLAS_L2_SIZE");
    environment.insert("OPENBLAS_NUM_THREADS", QString::number(threads));
    if (heldToAvx2) {
        environment.insert("OPENBLAS_CORETYPE", "Haswell");
    }
    QProcess python;
    python.setProcessEnvironment(environment);
    python.start("/usr/bin/python3", QStringList{PATCHLAB_SOURCE "/tests/benchmarks/peers.py"} + arguments);
    if (!python.waitForFinished(-1) || python.exitCode() != 0) {
        throw Error("a peer failed: " + python.readAllStandardError().toStdString());
    }
    return python.readAllStandardOutput().toDouble();
}

/// AVX2, if there is a better instruction set too, and the best.
inline std::vector<std::string> comparedSets() {
    std::vector<std::string> sets = instructionSets();
    std::erase_if(sets, [best = sets.front()](const std::string& set) { return set != best && set != "AVX2"; });
    std::ranges::reverse(sets);
    return sets;
}

inline void printHeader(std::string_view title, std::string_view second) {
    fmt::print("\n| {} | {} | {} |\n|---|---|", title, second, fmt::join(comparedSets(), " | "));
    fmt::print("{}\n", fmt::join(std::vector<std::string>(comparedSets().size(), "---|"), ""));
}

inline void printRow(std::string_view title, std::string_view peer, const std::function<std::string()>& measure) {
    fmt::print("| {} | {} |", title, peer);
    for (const std::string& set : comparedSets()) {
        useInstructionSet(set);
        fmt::print(" {} |", measure());
    }
    useInstructionSet(instructionSets().front());
    fmt::print("\n");
    std::fflush(stdout);
}

/// Runs those that the arguments name, or else all.
inline int runChosen(int argc, char** argv, std::initializer_list<std::pair<const char*, void (*)()>> all) try {
    const std::set<std::string> chosen(argv + 1, argv + argc);
    cv::setNumThreads(threads);
    for (const auto& [name, benchmark] : all) {
        if (chosen.empty() || chosen.contains(name)) {
            withThreads(threads, benchmark);
        }
    }
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", failure.what());
    return 1;
}

} // namespace patchlab::benchmarks
