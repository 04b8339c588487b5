#pragma once

constexpr int kStatus = 0;
