cmake_minimum_required(VERSION 3.21)
project(latency_scan LANGUAGES CXX)

find_package(gapsim 0.1 REQUIRED)

add_executable(latency_scan latency_scan.cpp)
target_link_libraries(latency_scan PRIVATE gapsim::gapsim)
