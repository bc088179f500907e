// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "rmpp/ibrmpp.h"

const char *ibrmpp_status_text(int status)
{
	switch (status) {
	case IBRMPP_STATUS_NONE:
		return "no status";
	case IBRMPP_STATUS_RESOURCES:
		return "the receiver has no room";
	case IBRMPP_STATUS_TOTAL_TIME:
		return "the transfer took too long";
	case IBRMPP_STATUS_BAD_LENGTH:
		return "Last and PayloadLength disagree";
	case IBRMPP_STATUS_BAD_SEGMENT:
		return "First and the segment number disagree";
	case IBRMPP_STATUS_BAD_TYPE:
		return "unknown type of packet";
	case IBRMPP_STATUS_WINDOW_TOO_SMALL:
		return "the window ends before the segment acknowledged";
	case IBRMPP_STATUS_SEGMENT_TOO_BIG:
		return "the segment acknowledged was not sent";
	case IBRMPP_STATUS_BAD_STATUS:
		return "a status that this type of packet cannot have";
	case IBRMPP_STATUS_BAD_VERSION:
		return "unsupported version of RMPP";
	case IBRMPP_STATUS_RETRIES:
		return "too many retries";
	case IBRMPP_STATUS_OTHER:
		return "unspecified error";
	default:
		return "unknown status";
	}
}
