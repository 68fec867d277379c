package disk

import "golang.org/x/sys/windows"

func roomAt(path string) room {
	free := unknown
	folder, err := windows.UTF16PtrFromString(path)
	if err != nil || windows.GetDiskFreeSpaceEx(folder, &free.bytes, nil, nil) != nil {
		return unknown
	}
	return free
}
