#pragma once

constexpr unsigned kBlocks = 2;
