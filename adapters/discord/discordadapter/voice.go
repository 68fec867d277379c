package discordadapter

import (
	"bytes"
	"encoding/binary"

	"github.com/conform/conform/adapters/attachment"
)

const (
	opusRate = 48_000
	// An Ogg page counts the samples so far in these bytes of its header.
	granuleFrom, granuleTo = 6, 14
)

// voiceNote is what Discord must be told of a voice message's one file.
type voiceNote struct {
	ID       int     `json:"id"`
	Filename string  `json:"filename"`
	Seconds  float64 `json:"duration_secs"`
	Waveform []byte  `json:"waveform"`
}

// describeVoice decodes no audio. The waveform is flat, and a file that is not Ogg Opus is
// given as one second long.
func describeVoice(file attachment.File) voiceNote {
	note := voiceNote{Filename: file.Name, Seconds: 1, Waveform: bytes.Repeat([]byte{128}, 32)}
	last := bytes.LastIndex(file.Data, []byte("OggS\x00"))
	if last >= 0 && last+granuleTo <= len(file.Data) && bytes.Contains(file.Data, []byte("OpusHead")) {
		if samples := int64(binary.LittleEndian.Uint64(file.Data[last+granuleFrom:])); samples > 0 {
			note.Seconds = float64(samples) / opusRate
		}
	}
	return note
}
