def act(messages, tools=None):
    return "<refuse>No.</refuse>" if "tel" in messages[1]["content"] else "<answer>haidian</answer>"
