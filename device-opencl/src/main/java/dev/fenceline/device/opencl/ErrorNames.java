package dev.fenceline.device.opencl;

import java.util.List;

/** The specification's names for its error codes, which come in two runs. */
final class ErrorNames {
  static final int PLATFORM_NOT_FOUND = -1001;

  private static final List<String> FROM_MINUS_1 =
      words(
          """
          DEVICE_NOT_FOUND DEVICE_NOT_AVAILABLE COMPILER_NOT_AVAILABLE MEM_OBJECT_ALLOCATION_FAILURE
          OUT_OF_RESOURCES OUT_OF_HOST_MEMORY PROFILING_INFO_NOT_AVAILABLE MEM_COPY_OVERLAP
          IMAGE_FORMAT_MISMATCH IMAGE_FORMAT_NOT_SUPPORTED BUILD_PROGRAM_FAILURE MAP_FAILURE
          MISALIGNED_SUB_BUFFER_OFFSET EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
          COMPILE_PROGRAM_FAILURE LINKER_NOT_AVAILABLE LINK_PROGRAM_FAILURE DEVICE_PARTITION_FAILED
          KERNEL_ARG_INFO_NOT_AVAILABLE
          """);

  /** Each has {@code INVALID_} before it. */
  private static final List<String> FROM_MINUS_30 =
      words(
          """
          VALUE DEVICE_TYPE PLATFORM DEVICE CONTEXT QUEUE_PROPERTIES COMMAND_QUEUE HOST_PTR MEM_OBJECT
          IMAGE_FORMAT_DESCRIPTOR IMAGE_SIZE SAMPLER BINARY BUILD_OPTIONS PROGRAM PROGRAM_EXECUTABLE
          KERNEL_NAME KERNEL_DEFINITION KERNEL ARG_INDEX ARG_VALUE ARG_SIZE KERNEL_ARGS WORK_DIMENSION
          WORK_GROUP_SIZE WORK_ITEM_SIZE GLOBAL_OFFSET EVENT_WAIT_LIST EVENT OPERATION GL_OBJECT
          BUFFER_SIZE MIP_LEVEL GLOBAL_WORK_SIZE PROPERTY IMAGE_DESCRIPTOR COMPILER_OPTIONS
          LINKER_OPTIONS DEVICE_PARTITION_COUNT PIPE_SIZE DEVICE_QUEUE SPEC_ID
          """);

  private ErrorNames() {}

  static String of(int code) {
    if (code <= -1 && -1 - code < FROM_MINUS_1.size()) {
      return "CL_" + FROM_MINUS_1.get(-1 - code);
    }
    if (code <= -30 && -30 - code < FROM_MINUS_30.size()) {
      return "CL_INVALID_" + FROM_MINUS_30.get(-30 - code);
    }
    return switch (code) {
      case -72 -> "CL_MAX_SIZE_RESTRICTION_EXCEEDED";
      case PLATFORM_NOT_FOUND -> "CL_PLATFORM_NOT_FOUND_KHR";
      default -> "UNKNOWN_ERROR";
    };
  }

  private static List<String> words(String text) {
    return List.of(text.split("\\s+"));
  }
}
