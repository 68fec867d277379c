package feishu

import fake "github.com/conform/conform/fakeplatforms"

func createImage(call *fake.Call) fake.Response {
	image, _ := call.Params().File("image")
	if call.Params().Get("image_type") != "message" || len(image.Data) == 0 || len(image.Data) > imageBytes {
		return call.Refuse(badUpload)
	}
	return answer(fake.Object{"image_key": keep(call, "img_v3_", image, fake.FormImage)})
}

// createFile takes audio only under the type opus.
func createFile(call *fake.Call) fake.Response {
	params, form := call.Params(), fake.FormFile
	file, _ := params.File("file")
	if file.Name = params.Get("file_name"); params.Get("file_type") == "opus" {
		form = fake.FormVoice
	}
	if params.Get("file_type") == "" || file.Name == "" || len(file.Data) == 0 || len(file.Data) > fileBytes {
		return call.Refuse(badUpload)
	}
	return answer(fake.Object{"file_key": keep(call, "file_v3_", file, form)})
}

func keep(call *fake.Call, prefix string, file fake.File, form fake.Form) (key string) {
	key, file.Native = newID(prefix, call.NewSerial()), form
	call.SaveFile(key, file)
	return key
}

func attach(call *fake.Call, m *fake.Message, key string, form fake.Form) *fake.Refusal {
	file, found := call.File(key)
	if !found {
		return badRequest
	} else if file.Native != form {
		return wrongFile
	}
	m.Files, m.Forms = append(m.Files, file), m.Forms|form
	return nil
}
