package textutil

import "bytes"

// ImageType returns the media type of a picture, if it is of the four kinds that models take.
func ImageType(data []byte) string {
	begins := func(signature string) bool { return bytes.HasPrefix(data, []byte(signature)) }
	switch {
	case begins("\x89PNG\r\n\x1a\n"):
		return "image/png"
	case begins("\xff\xd8\xff"):
		return "image/jpeg"
	case begins("GIF87a"), begins("GIF89a"):
		return "image/gif"
	case begins("RIFF") && len(data) > 12 && string(data[8:12]) == "WEBP":
		return "image/webp"
	}
	return ""
}
